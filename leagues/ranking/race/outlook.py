"""Where each entry stands in the race, and that in words."""

from dataclasses import dataclass, field
from enum import StrEnum

LEAST_CHANCE = 0.001
"""Nothing is nearer than this to 0 or 1 without a proof."""


class Status(StrEnum):
    IN = "in"
    OUT = "out"
    OPEN = "open"


@dataclass(frozen=True, slots=True)
class Need:
    """So many wins are enough. `left` is None where a match can stop early."""

    wins: int
    left: int | None
    in_games: bool = False
    disputed: bool = False

    def __str__(self) -> str:
        games = " games" * self.in_games
        if self.left is None:
            what = f"{self.wins} more game{'s' * (self.wins > 1)}"
        elif self.left == 1:
            what = f"your last {'game' if self.in_games else 'match'}"
        elif self.wins == self.left:
            what = f"your last {self.left}{games}"
        else:
            what = f"{self.wins} of your last {self.left}{games}"
        return f"Win {what}{', counting what is disputed,' * self.disputed}"


@dataclass(frozen=True, slots=True)
class Prospect:
    status: Status = Status.OPEN
    chance: float | None = None
    need: Need | None = None
    matches_left: int = 0

    @classmethod
    def of(
        cls, status: Status, chance: float | None = None, need: Need | None = None, left: int = 0
    ) -> "Prospect":
        """A proof overrules the estimated `chance`, which is never certain."""
        if status is not Status.OPEN:
            return cls(status, float(status is Status.IN))
        if chance is not None:
            chance = round(min(max(chance, LEAST_CHANCE), 1 - LEAST_CHANCE), 3)
        return cls(status, chance, need, left)

    @property
    def mark(self) -> str:
        """As the table shows it. Empty if there is nothing to say."""
        if self.status is not Status.OPEN:
            return self.status.capitalize()
        if self.chance is None:
            return ""
        if not 0.01 <= self.chance <= 0.99:
            return "<1%" if self.chance < 0.5 else ">99%"
        return f"{self.chance:.0%}"


@dataclass(frozen=True)
class Outlook:
    """It has no prospects where nothing can be said."""

    # If not, the race is for first place.
    has_playoffs: bool = False
    prospects: dict[int, Prospect] = field(default_factory=dict)
    # Over all divisions.
    places: int = 0

    def sentence(self, entry: int) -> str:
        """What to tell that entry."""
        prospect, playoffs = self.prospects.get(entry, Prospect()), self.has_playoffs
        goal = "make the playoffs" if playoffs else "finish first"
        if prospect.status is Status.IN:
            return "You are in the playoffs." if playoffs else "You have clinched first place."
        if prospect.status is Status.OUT:
            return f"You can no longer {goal}."
        if prospect.need:
            return f"{prospect.need} and you {'are in' if playoffs else goal}."
        chance = prospect.mark.replace("<", "under ").replace(">", "over ")
        return chance and f"Your chance to {goal} is {chance}."
