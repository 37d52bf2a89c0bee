"""A game's sheet: the lines that stand after every undo and correction, and their score."""

import json
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any
from uuid import UUID

from scoring.engine import (
    Code,
    Line,
    Outcome,
    Passed,
    Played,
    Reason,
    Refusal,
    Row,
    Rules,
    Scoreboard,
    judge_final,
    resolve_rules,
)
from scoring.engine.endings import highest
from scoring.engine.finals import judge_winners
from scoring.engine.scoreboard import result_json
from scoring.lines import Correction, Final, SentLine, Undo, read_line
from scoring.models import Game, Hand


@dataclass(frozen=True)
class Sheet:
    start: Scoreboard
    seating: tuple[int, ...]
    lines: tuple[tuple[UUID, Line], ...] = ()
    final: tuple[UUID, Final] | None = None
    # The score of the first few lines, where that is known, to save playing them again.
    head_start: Scoreboard | None = None
    # Every line that has been on the sheet, in order, so that one can be put back in its place.
    places: tuple[UUID, ...] = ()

    @classmethod
    def blank(cls, game: Game) -> "Sheet":
        board = Scoreboard.start(rules_of(game), game.sides)
        return cls(board._replace(dealer=board.seats[game.seating[0]]), tuple(game.seating))

    @cached_property
    def board(self) -> Scoreboard:
        """The lines played up to the end of the game. It knows nothing of a final score."""
        board = self.head_start or self.start
        for _, line in self.lines[len(board.rows) :]:
            if board.finished:
                break
            board = self._pass_the_deal(board.play(line))
        return board

    @property
    def rows(self) -> tuple[Row, ...]:
        """The lines that count: none, when a final score stands in for them."""
        return () if self.final else self.board.rows

    @property
    def ids(self) -> tuple[UUID, ...]:
        return tuple(line_id for line_id, _ in (*self.lines, *filter(None, [self.final])))

    @property
    def score(self) -> tuple[int, ...]:
        """Empty if only the winner was recorded."""
        return self.final[1].final if self.final else self.board.totals

    @property
    def totals(self) -> tuple[int, ...]:
        """One for each side: zeros, if there is no score."""
        return self.score or self.start.totals

    @property
    def outcome(self) -> Outcome | None:
        return self._judge(self.final[1]) if self.final else self.board.outcome

    @property
    def result(self) -> tuple[tuple[int, ...], tuple[int, ...]]:
        """The totals and the winners, which are what a slip and a sheet can be compared by."""
        return self.score, self.outcome.winners if self.outcome else ()

    def line(self, line_id: UUID) -> Line | None:
        return dict(self.lines).get(line_id)

    def write(self, line_id: UUID, line: SentLine) -> "Sheet":
        """The sheet after one more line, or a `Refusal`."""
        if isinstance(line, Final):
            self._judge(line)
        elif self.final and not (isinstance(line, Undo) and line.target == self.final[0]):
            raise Refusal("This game has a final score. Undo that first.", code=Code.GAME_OVER)
        elif not isinstance(line, Undo | Correction):
            self.board.check_open()
        elif isinstance(line, Correction) and line.before:
            if line.before not in self.ids or line.target in self.places:
                raise Refusal("That line cannot go there.", code=Code.MALFORMED)
        elif line.target not in (self.places if _may_restore(line) else self.ids):
            raise Refusal("That line is not on the sheet.", code=Code.MALFORMED)
        sheet = replace(self, head_start=self.board).copy_in(line_id, line)
        _ = sheet.board  # A correction can make a later line illegal, and playing them finds out.
        return sheet

    def copy_in(self, line_id: UUID, line: SentLine) -> "Sheet":
        """The sheet after a line that is known to be good."""
        if isinstance(line, Final):
            return replace(self, final=(line_id, line))
        if isinstance(line, Undo):
            lines = tuple(pair for pair in self.lines if pair[0] != line.target)
            return Sheet(self.start, self.seating, lines, places=self.places)
        if isinstance(line, Correction):
            written, places = dict(self.lines) | {line.target: line.line}, self.places
            if line.before:
                at = places.index(line.before)
                places = (*places[:at], line.target, *places[at:])
            lines = tuple((i, written[i]) for i in places if i in written)
            return Sheet(self.start, self.seating, lines, places=places)
        lines, places = (*self.lines, (line_id, line)), (*self.places, line_id)
        return Sheet(self.start, self.seating, lines, head_start=self.head_start, places=places)

    def up_to(self, line_id: UUID) -> "Sheet":
        """The sheet without what was added after this line."""
        if self.line(line_id) is None:
            return self
        lines = self.lines[: self.ids.index(line_id) + 1]
        return Sheet(self.start, self.seating, lines, places=self.places)

    def as_json(self) -> dict[str, Any]:
        """The result, in the shape that the engine gives it."""
        if self.final:
            return {**result_json(self.totals, self.outcome), "dealer": None, "hands": []}
        return self.board.as_json()

    def _pass_the_deal(self, board: Scoreboard) -> Scoreboard:
        """People sit where they like, and the engine deals in the order of its seats."""
        row = board.rows[-1]
        if row.dealer == board.dealer:
            return board
        place = self.seating.index(board.seats.index(row.dealer)) + 1
        dealer = board.seats[self.seating[place % len(self.seating)]]
        return board if dealer == board.dealer else board._replace(dealer=dealer)

    def _judge(self, slip: Final) -> Outcome:
        sides = range(len(self.start.sides))
        named = (slip.winner,) if isinstance(slip.winner, int) else slip.winner or ()
        if named and not slip.final:
            return judge_winners(len(sides), named)
        if len(slip.final) != len(sides):
            raise Refusal(f"Give {len(sides)} totals, one for each side.", code=Code.MALFORMED)
        try:
            return judge_final(self.start.rules, slip.final, winner=slip.winner, time=slip.time)
        except Refusal as refusal:
            if not slip.overrule.strip() or refusal.code is Code.MALFORMED:
                raise
        winners = tuple(sorted(set(named))) or highest(slip.final, sides)
        return Outcome(winners, Reason.TIME if slip.time else Reason.TARGET)


def _may_restore(line: Undo | Correction) -> bool:
    return isinstance(line, Correction) and line.was is not None


def sheet_of(game: Game) -> Sheet:
    """Prefetch `hands` when reading many games."""
    sheet = Sheet.blank(game)
    for hand in game.hands.all():
        if hand.state == Hand.State.APPLIED:
            sheet = sheet.copy_in(hand.line_id, read_line(hand.line, sheet.start.seating))
    return sheet


def announced_dealer(game: Game, sheet: Sheet) -> int | None:
    """The seat that a scorer said deals the next hand. None once a hand carries that dealer."""
    change = game.dealer_change
    if not change or len(sheet.lines) < change["lines"]:
        return None
    since = [line for _, line in sheet.lines[change["lines"] :]]
    if any(isinstance(line, Played) for line in since):
        return None
    moves_on = sheet.start.rules.all_pass == "next_dealer"
    passes = sum(moves_on and isinstance(line, Passed) for line in since)
    return sheet.seating[(sheet.seating.index(change["seat"]) + passes) % len(sheet.seating)]


def rules_of(game: Game) -> Rules:
    return _rules_from(json.dumps(game.rules))


@lru_cache(maxsize=64)
def _rules_from(text: str) -> Rules:
    return resolve_rules(json.loads(text))


def derive(game: Game, sheet: Sheet) -> None:
    """Set the game's copy of what its sheet says."""
    outcome = sheet.outcome
    game.totals = list(sheet.totals)
    game.finished = outcome is not None
    game.winners = list(outcome.winners) if outcome else []
    game.reason = outcome.reason.value if outcome else ""
    game.totals_only = sheet.final is not None
    game.hands_played = sum(isinstance(row.line, Played) for row in sheet.rows)
    game.sets = list((sheet.start if sheet.final else sheet.board).sets)
