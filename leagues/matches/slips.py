"""What is on a table's slip, the same on paper and in the grid that it is typed into."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from leagues.matches.queries import ListedMatch
from leagues.matches.services.lineups import Sitter, at_board, fill_table
from leagues.models import Competition, RosterPlace
from scoring.engine import Rules


class SlipColumn(NamedTuple):
    """`numbers` are those of the entries that the total counts for."""

    name: str
    numbers: tuple[int, ...]


def slip_columns(match: ListedMatch, names: Sequence[str]) -> list[SlipColumn]:
    numbers = [tuple(entry.number for entry in side.entries) for side in match.sides]
    return [SlipColumn(name, numbers[at % len(numbers)]) for at, name in enumerate(names)]


def own_rules(match: ListedMatch) -> Rules | None:
    """Those of a match, such as a final or table 1, that does not play by its stage's."""
    return Rules.model_validate_json(match.own_rules_json) if match.own_rules_json else None


def own_rules_note(match: ListedMatch) -> str:
    """As in "Plays to 15.", or nothing for a match that is like the rest."""
    if (rules := own_rules(match)) is None:
        return ""
    target = f"Plays to {rules.target}. " if rules.target else ""
    return (target + "The bidder calls a partner." * (rules.partners == "called")).strip()


class SlipNames:
    """Reads the competition's rosters once, and only if a slip needs them."""

    def __init__(self, competition: Competition) -> None:
        self.competition = competition

    def of(self, match: ListedMatch, board: int, rules: Rules) -> list[str]:
        """Each side has a total or, where partners are called, each seat."""
        names = [side.label for side in match.sides]
        if rules.partners != "called":
            return names
        rosters = (
            [Sitter(name) for entry in side.entry_ids for name in self._rosters[entry]]
            for side in match.sides
        )
        seated = [at_board(self.competition, roster, board) for roster in rosters]
        return [sitter.name for (sitter,) in fill_table(seated, names, rules)]

    @cached_property
    def _rosters(self) -> dict[int, list[str]]:
        rosters = defaultdict(list)
        places = RosterPlace.objects.filter(entry__competition=self.competition)
        for entry, name in places.values_list("entry", "player__name"):
            rosters[entry].append(name)
        return rosters
