"""Blank slips for the tables, and the list of who sits where."""

from dataclasses import dataclass

from leagues.core.names import in_name_order
from leagues.matches.agenda import StandIns, substitutes, substitutes_in
from leagues.matches.queries import ListedMatch
from leagues.matches.slips import SlipColumn, SlipNames, slip_columns
from leagues.models import Competition
from scoring.engine.wording import listed


@dataclass(frozen=True)
class BlankSlip:
    match: ListedMatch
    table: int | None
    games: range
    lines: list[SlipColumn]
    substitutes: list[str]


def slips(competition: Competition, matches: list[ListedMatch]) -> list[BlankSlip]:
    """One for each table, with a box for each side in each game."""
    stages = {stage.number: stage for stage in competition.stages.all()}
    rules = {number: stage.rule_set for number, stage in stages.items()}
    names, stand_ins = SlipNames(competition), substitutes(competition)
    return [
        BlankSlip(
            match=match,
            table=table,
            games=range(1, (match.own_games or stages[match.stage].games) + 1),
            lines=slip_columns(match, names.of(match, board, rules[match.stage])),
            substitutes=substitutes_in(match, stand_ins),
        )
        for match in matches
        if match.is_contested
        for board, table in enumerate(match.tables or [None])
    ]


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
                partners = match.partners_of(entry.id)
                notes = [f"with {partners}"] if partners and plays else []
                notes += stand_ins.get((match.night, entry.id), [])
                table = listed(match.tables, "&") if plays else ""
                found.append(Sitter(entry.name, table, plays, " · ".join(notes)))
    return in_name_order(found, lambda sitter: sitter.name)
