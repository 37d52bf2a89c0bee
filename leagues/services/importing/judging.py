"""Seats a row's players and has the engine judge its score."""

from collections.abc import Sequence
from dataclasses import dataclass

from leagues.formats.deciding import GameResult, game_result
from leagues.imports.casting import Cast, Sitting
from leagues.imports.records import BadRow
from leagues.models import Stage
from leagues.services.importing.job import Job
from leagues.services.importing.rows import ResultRow
from leagues.services.lineups import PAIR, Lineup, Sitter, fill_table
from scoring.bulk import Draft, finished_game, played_game
from scoring.engine import Code, Refusal, Rules, resolve_rules

ACCEPTED = "Accepted on import."
_LARGEST_SIDE = 3


class OddScore(BadRow):
    """The rules cannot give this score, but an organiser may know better."""


@dataclass(frozen=True, slots=True)
class Judged:
    draft: Draft
    lineup: Lineup
    result: GameResult
    remark: str = ""


def judge(
    job: Job, stage: Stage, rules: Rules, row: ResultRow, order: Sequence[int], board: int
) -> Judged:
    """The row's game. `order` gives the row's side for each side of its match."""
    record = row.record
    scores = [record.sides[n].score or 0 for n in order]
    try:
        if record.extras.rules:
            rules = resolve_rules(record.extras.rules)
        # The lines count seats in the order of the row's own sides.
        with_lines = record.extras.lines and list(order) == sorted(order)
        lineup = _lineup(job, stage, rules, [row.casts[n] for n in order], board)
        names = [[sitter.name for sitter in side] for side in lineup]
        if with_lines:
            draft, remark = _replay(job, stage, rules, row, names), ""
        else:
            winner = None if record.winner is None else order.index(record.winner)
            draft, remark = _from_totals(job, stage, rules, row, names, scores, winner)
    except Refusal as refusal:
        raise BadRow(refusal.message) from None
    result = game_result(draft.game.totals, draft.game.winners, len(order))
    if with_lines and (list(result.points) != scores or not draft.game.finished):
        raise BadRow(
            "Its scores are not what its hands add up to. To keep the scores, empty its "
            "“Pitchleague data” cell."
        )
    return Judged(draft, lineup, result, remark)


def _replay(job: Job, stage: Stage, rules: Rules, row: ResultRow, names: list[list[str]]) -> Draft:
    extras = row.record.extras
    seats = [side[n] for n in range(len(names[0])) for side in names]
    dealer = seats[extras.first_dealer % len(seats)]
    return played_game(
        rules, names, extras.lines, rules_name=stage.rules_name, by=job.by, first_dealer=dealer
    )


def _from_totals(
    job: Job,
    stage: Stage,
    rules: Rules,
    row: ResultRow,
    names: list[list[str]],
    scores: list[int],
    winner: int | None,
) -> tuple[Draft, str]:
    def draft(note: str = "") -> Draft:
        return finished_game(
            rules,
            names,
            scores,
            rules_name=stage.rules_name,
            by=job.by,
            winner=winner,
            # Such a game can end in no other way.
            time=rules.target is None and rules.hands is None,
            overrule_note=note,
        )

    try:
        return draft(), ""
    except Refusal as refusal:
        if refusal.code not in {Code.IMPOSSIBLE_SCORE, Code.WINNER_NEEDED}:
            raise
        if not job.choices.accepts(row.record.row):
            raise OddScore(refusal.message) from None
        return draft(ACCEPTED), f"Accepted: {refusal.message}"


def _lineup(job: Job, stage: Stage, rules: Rules, casts: list[Cast], board: int) -> Lineup:
    def sitter(sitting: Sitting) -> Sitter:
        regular = None if sitting.regular == sitting.player else job.players[sitting.regular]
        return Sitter(sitting.player, job.players[sitting.player], regular)

    sides = [list(map(sitter, _sittings(cast, stage.tables_per_match, board))) for cast in casts]
    if any(len(side) != len(sides[0]) for side in sides) and job.casting.ranks_players:
        raise BadRow("Its sides are not the same size.")
    return fill_table(sides, list(map(str, casts)), rules)


def _sittings(cast: Cast, tables: int, board: int) -> Sequence[Sitting]:
    sittings = cast.sittings or [Sitting(name, name) for name in cast.entrants[0].players]
    if tables > 1 and (len(sittings) > PAIR or not cast.sittings):
        return sittings[board * PAIR : (board + 1) * PAIR]
    # Of a large team that the row only names, nobody knows who sat down.
    return sittings if cast.sittings or len(sittings) <= _LARGEST_SIDE else ()
