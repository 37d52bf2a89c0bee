"""The slips on which tables hand in their scores."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date

from leagues.matches.agenda import StandIns, substitutes, substitutes_in
from leagues.matches.cards import side_name
from leagues.matches.queries import ListedMatch, ListedSide
from leagues.matches.services.lineups import PAIR
from leagues.models import Competition, Match, RosterPlace
from scoring.engine.wording import listed


@dataclass(frozen=True)
class SlipLine:
    number: str
    name: str


@dataclass(frozen=True)
class Slip:
    night: date
    round_name: str
    table: int | None
    games: range
    lines: list[SlipLine]
    substitutes: list[str]


def slips(competition: Competition, matches: list[ListedMatch]) -> list[Slip]:
    """One for each table, with a box for each side in each game."""
    stages = {stage.number: stage for stage in competition.stages.all()}
    called = {number for number, stage in stages.items() if stage.rule_set.partners == "called"}
    unusual = Match.objects.filter(stage__competition=competition).exclude(own_games=None)
    lengths = dict(unusual.values_list("pk", "own_games"))
    stand_ins = substitutes(competition)
    rosters: dict[int, list[str]] = defaultdict(list)
    places = RosterPlace.objects.filter(entry__competition=competition)
    for entry, name in places.values_list("entry", "player__name"):
        rosters[entry].append(name)

    def lines(match: ListedMatch, board: int) -> list[SlipLine]:
        if match.stage not in called:
            return [SlipLine(_numbers(side), side_name(side)) for side in match.sides]
        # Where partners are called everyone scores alone, in the order that they sit.
        seated = []
        for side in match.sides:
            names = [name for entry in side.entries for name in rosters[entry.id]]
            if competition.entry_kind == Competition.EntryKind.TEAM:
                names = names[board * PAIR : (board + 1) * PAIR]
            names = names or [side_name(side)] * PAIR
            seated += [(seat, SlipLine(_numbers(side), name)) for seat, name in enumerate(names)]
        return [line for _, line in sorted(seated, key=lambda sitter: sitter[0])]

    return [
        Slip(
            night=match.night,
            round_name=match.round_name,
            table=table,
            games=range(1, (lengths.get(match.id) or stages[match.stage].games) + 1),
            lines=lines(match, board),
            substitutes=substitutes_in(match, stand_ins),
        )
        for match in matches
        if match.is_contested
        for board, table in enumerate(match.tables or [None])
    ]


def _numbers(side: ListedSide) -> str:
    return ", ".join(str(entry.number) for entry in side.entries)


@dataclass(frozen=True)
class Sitter:
    name: str
    # Empty for someone with no table: they are out this round, or waiting for one.
    table: str
    plays: bool
    note: str


def sitters(matches: list[ListedMatch], stand_ins: StandIns) -> list[Sitter]:
    found = []
    for match in matches:
        plays = match.is_contested
        for side in (side for side in match.sides if not side.absent):
            for entry in side.entries:
                partners = " & ".join(other.name for other in side.entries if other is not entry)
                notes = [f"with {partners}"] if partners and plays else []
                notes += stand_ins.get((match.night, entry.id), [])
                table = listed(match.tables, "&") if plays else ""
                found.append(Sitter(entry.name, table, plays, " · ".join(notes)))
    return sorted(found, key=lambda sitter: sitter.name.casefold())
