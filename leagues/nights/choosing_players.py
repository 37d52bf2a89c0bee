"""Choosing the players of a game of open play by tapping names, one page for each tap.

The choice so far is in the address, so the Back button undoes a tap and no script is needed.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile
from urllib.parse import urlencode

from leagues.competitions.services.attendance import ticks
from leagues.core.names import in_name_order
from leagues.matches.queries import ListedMatch
from leagues.models import Entry, Match, Night, Stage
from leagues.nights.seated import seated_elsewhere
from scoring.engine import Refusal
from scoring.engine.seating import MOST_PLAYERS, check_table
from scoring.engine.wording import listed

SIDE_SIZES = {2: "In pairs", 1: "Each for themselves", 3: "In threes"}


@dataclass(frozen=True)
class Choice:
    """`seen` is the table's state when choosing began. `players` are entry ids, side by side."""

    seen: str
    side_size: int
    players: tuple[int, ...] = ()

    @property
    def url(self) -> str:
        query = {"seen": self.seen, "size": self.side_size, "player": self.players}
        return f"?{urlencode(query, doseq=True)}"

    def sides(self, entries: dict[int, Entry]) -> list[list[Entry]]:
        if not entries.keys() >= set(self.players):
            raise Refusal("One of those names is no longer on the list. Choose again.")
        chosen, size = [entries[pk] for pk in self.players], self.side_size
        return [chosen[start : start + size] for start in range(0, len(chosen), size)]


@dataclass(frozen=True)
class NameButton:
    name: str
    url: str = ""  # Empty if it cannot be tapped, and then `note` says why.
    note: str = ""
    chosen: bool = False


@dataclass(frozen=True)
class Chooser:
    """What the page shows. The players of the game in `replacing` are free to be chosen again."""

    stage: Stage
    night: Night
    asked: Choice
    replacing: Match | None

    @cached_property
    def entries(self) -> dict[int, Entry]:
        """Everyone who is not marked away, in the order of their names."""
        ticked = ticks(self.stage.competition, self.night.date)
        places = self.stage.places.filter(withdrawn_from=None).select_related("entry")
        here = (place.entry for place in places if ticked.get(place.entry_id, True))
        return {entry.pk: entry for entry in in_name_order(here, lambda entry: entry.name)}

    @cached_property
    def busy(self) -> dict[int, int]:
        return seated_elsewhere(self.night, besides=self.replacing)

    @cached_property
    def choice(self) -> Choice:
        """What was asked for, up to the first player who is no longer free."""
        players = takewhile(self._is_free, dict.fromkeys(self.asked.players))
        return replace(self.asked, players=tuple(players)[:MOST_PLAYERS])

    @property
    def is_cut_short(self) -> bool:
        return self.choice != self.asked

    @property
    def sides(self) -> list[str]:
        return [" & ".join(map(str, side)) for side in self.choice.sides(self.entries)]

    @property
    def can_start(self) -> bool:
        return self._can_play([len(side) for side in self.choice.sides(self.entries)])

    @property
    def question(self) -> str:
        sides = self.choice.sides(self.entries)
        if not sides:
            return "Who is playing? Tap a name."
        if len(sides[-1]) < self.choice.side_size:
            return f"Who is with {listed(map(str, sides[-1]))}?"
        return "Is that everyone?" if self.can_start else "Who plays against them?"

    @property
    def names(self) -> list[NameButton]:
        """A name keeps its place once it is chosen, so a second tap on it does nothing."""
        chosen = self.choice.players

        def button(entry: Entry) -> NameButton:
            if entry.pk in chosen:
                return NameButton(entry.name, note="Chosen", chosen=True)
            if entry.pk in self.busy:
                return NameButton(entry.name, note=f"At table {self.busy[entry.pk]}")
            more = replace(self.choice, players=(*chosen, entry.pk))
            return NameButton(entry.name, more.url if len(chosen) < MOST_PLAYERS else "")

        return list(map(button, self.entries.values()))

    @property
    def undo_url(self) -> str:
        return replace(self.choice, players=self.choice.players[:-1]).url

    @property
    def other_ways(self) -> dict[str, str]:
        """The address of each other way to play that the rules and the head count allow."""
        return {
            label: replace(self.choice, side_size=size).url
            for size, label in SIDE_SIZES.items()
            if size != self.choice.side_size
            and len(self.entries) >= 2 * size
            and self._can_play([size] * 3)
        }

    def again_url(self, match: ListedMatch) -> str:
        """For the same sides as in that match, if all of them are free."""
        again = Choice(self.asked.seen, len(match.sides[0].entries), tuple(match.entry_ids))
        return again.url if all(map(self._is_free, again.players)) else ""

    def _is_free(self, entry: int) -> bool:
        return entry in self.entries and entry not in self.busy

    def _can_play(self, sizes: list[int]) -> bool:
        try:
            check_table(self.stage.rule_set, sizes)
        except Refusal:
            return False
        return True
