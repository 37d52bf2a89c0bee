"""Checks one row of results: seats its players, and has the engine judge its score."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import partial
from typing import NamedTuple

from leagues.files.reading.name_matching import MatchedSide, Sitting
from leagues.files.reading.records import BadRow, ResultRecord, Side, What
from leagues.files.services.job import Job
from leagues.files.services.report import Effect
from leagues.formats.deciding import GameResult, game_result
from leagues.matches.services.lineups import PAIR, Lineup, Sitter, fill_table
from leagues.models import Stage
from scoring.bulk import Draft, finished_game, played_game
from scoring.engine import Code, Refusal, Rules, Scoreboard, resolve_rules

ACCEPTED = "Accepted on import."
_LARGEST_SIDE = 3

Names = list[list[str]]

# The entries of one side.
SideKey = tuple[int, ...]


class OddScore(BadRow):
    """The rules cannot give this score, but an organiser may know better."""


@dataclass(slots=True)
class ResultRow:
    record: ResultRecord
    matched: tuple[MatchedSide, ...]
    fingerprint: str
    night: date | None
    # How many identical rows earlier imports saved. Their games do not count as this row's.
    repeats: int = 0

    @property
    def sides(self) -> list[SideKey]:
        return [side.entries for side in self.matched]

    @property
    def entries(self) -> list[int]:
        return [entry for side in self.matched for entry in side.entries]

    def __str__(self) -> str:
        return describe(self.record, self.matched, self.night)


class JudgedSheet(NamedTuple):
    """A valid or accepted sheet. Games with the same score share one, whoever played them."""

    draft: Draft
    result: GameResult
    # Why the rules cannot give this score, if they cannot.
    oddity: str = ""


class Judged(NamedTuple):
    sheet: JudgedSheet
    lineup: Lineup

    @property
    def names(self) -> Names:
        return [[sitter.name for sitter in side] for side in self.lineup]


class Judge:
    def __init__(self, job: Job, stage: Stage) -> None:
        self.job, self.stage, self.rules = job, stage, stage.rule_set
        self._played_game = partial(played_game, rules_name=stage.rules_name, by=job.by)
        self._finished_game = partial(finished_game, rules_name=stage.rules_name, by=job.by)
        self._sheets: dict[Hashable, JudgedSheet] = {}
        self._sitters: dict[tuple[MatchedSide, int], list[Sitter]] = {}

    def __call__(self, row: ResultRow, order: list[int], board: int, own_rules: object) -> Judged:
        """The row's game. `order` gives the row's side for each side of its match."""
        try:
            judged = self._judge(row, order, board, row.record.extras.rules or own_rules)
        except Refusal as refusal:
            raise BadRow(refusal.message) from None
        if judged.sheet.oddity and not self.job.choices.accepts(row.record.row):
            raise OddScore(judged.sheet.oddity)
        return judged

    def _judge(self, row: ResultRow, order: list[int], board: int, own_rules: object) -> Judged:
        record, rules = row.record, resolve_rules(own_rules) if own_rules else self.rules
        lineup = self._lineup([row.matched[n] for n in order], board, rules)
        names = [[sitter.name for sitter in side] for side in lineup]
        scores = tuple(record.sides[n].score or 0 for n in order)
        # The lines count seats in the order of the row's own sides.
        if record.extras.lines and order == sorted(order):
            return Judged(self._replay(record, rules, names, scores), lineup)
        winner = None if record.winner is None else order.index(record.winner)
        case = (repr(own_rules), len(names), len(names[0]), scores, winner)
        if case not in self._sheets:
            self._sheets[case] = self._from_totals(rules, names, scores, winner)
        elif len({name.casefold() for side in names for name in side}) < len(names) * len(names[0]):
            # A name is repeated, so let the engine raise its refusal.
            Scoreboard.start(rules, names)
        return Judged(self._sheets[case], lineup)

    def _replay(
        self, record: ResultRecord, rules: Rules, names: Names, scores: tuple[int, ...]
    ) -> JudgedSheet:
        seats = [name for across in zip(*names, strict=True) for name in across]
        dealer = seats[record.extras.first_dealer % len(seats)]
        draft = self._played_game(rules, names, record.extras.lines, first_dealer=dealer)
        result = game_result(draft.game.totals, draft.game.winners, len(scores))
        if result.points != scores or not draft.game.finished:
            raise BadRow(
                "Its scores are not what its hands add up to. To keep the scores, empty its "
                "“Pitchleague data” cell."
            )
        return JudgedSheet(draft, result)

    def _from_totals(
        self, rules: Rules, names: Names, scores: tuple[int, ...], winner: int | None
    ) -> JudgedSheet:
        def sheet(oddity: str = "") -> JudgedSheet:
            # Such a game can end in no other way.
            time = rules.target is None and rules.hands is None
            draft = self._finished_game(
                rules, names, scores, winner=winner, time=time, overrule_note=oddity and ACCEPTED
            )
            return JudgedSheet(draft, game_result(scores, draft.game.winners, len(scores)), oddity)

        try:
            return sheet()
        except Refusal as refusal:
            if refusal.code not in {Code.IMPOSSIBLE_SCORE, Code.WINNER_NEEDED}:
                raise
            return sheet(refusal.message)

    def _lineup(self, matched: list[MatchedSide], board: int, rules: Rules) -> Lineup:
        for side in matched:
            if (side, board) not in self._sitters:
                sittings = _sittings(side, self.stage.tables_per_match, board)
                self._sitters[side, board] = list(map(self._sitter, sittings))
        sides = [self._sitters[side, board] for side in matched]
        full = all(len(side) == len(sides[0]) > 0 for side in sides)
        if full and rules.partners != "called":
            return sides
        if not full and self.job.names.ranks_players:
            raise BadRow("Its sides are not the same size.")
        return fill_table(list(map(list, sides)), list(map(str, matched)), rules)

    def _sitter(self, sitting: Sitting) -> Sitter:
        players = self.job.players
        regular = None if sitting.regular == sitting.player else players[sitting.regular]
        return Sitter(sitting.player, players[sitting.player], regular)


def try_row(job: Job, row: ResultRow, add: Callable[[ResultRow], tuple[Effect, str]]) -> None:
    """Call `add`, and report its effect and remark, or why it refused the row."""
    try:
        effect, remark = add(row)
    except BadRow as why:
        effect, remark = Effect.ODD if isinstance(why, OddScore) else Effect.PROBLEM, str(why)
    job.add_line(row.record.row, effect, str(row), remark)
    if effect.is_change:
        job.journal.fingerprints.append(row.fingerprint)


def describe(record: ResultRecord, names: Sequence[MatchedSide | Side], night: date | None) -> str:
    """How a row reads in the preview."""
    scores = [side.absence or ("" if side.score is None else side.score) for side in record.sides]
    if record.what is What.GAME:
        text = f"{' v '.join(map(str, names))}: {' to '.join(map(str, scores))}"
    else:
        pairs = zip(names, scores, strict=True)
        sides = (f"{name}: {n}" if n != "" else str(name) for name, n in pairs)
        text = f"{record.what.capitalize()} · {', '.join(sides)}"
    if record.winner is not None:
        text += f", won by {names[record.winner]}"
    return f"{night} · {text}" if night else text


def _sittings(side: MatchedSide, tables: int, board: int) -> Sequence[Sitting]:
    sittings = side.sittings or [Sitting(name, name) for name in side.entrants[0].players]
    if tables > 1 and (len(sittings) > PAIR or not side.sittings):
        return sittings[board * PAIR : (board + 1) * PAIR]
    # If the row gives only a large team's name, who sat down is unknown.
    return sittings if side.sittings or len(sittings) <= _LARGEST_SIDE else ()
