"""A game so far. Playing a line gives a new scoreboard and leaves the old one as it was."""

from collections.abc import Mapping, Sequence
from operator import add, sub
from typing import Any, NamedTuple

from scoring.engine.endings import Outcome, find_outcome
from scoring.engine.hands import Effect, all_pass_rule, score_hand
from scoring.engine.lines import Adjustment, Line, Passed, Played, TimeCalled
from scoring.engine.referee import Ruling
from scoring.engine.refusals import Code, Refusal
from scoring.engine.rules import MOST_LINES, Rules
from scoring.engine.seating import Seating


class Row(NamedTuple):
    """One line of the sheet, and what came of it.

    With called partners, side 0 in `taken` and `points` is the bidding side and 1 the defenders.
    """

    line: Line
    dealer: str
    change: tuple[int, ...]
    totals: tuple[int, ...]
    bidders: tuple[int, ...]
    """The bidder's side, and then a called partner's."""
    made: bool | None
    taken: tuple[int, ...] | None
    points: Mapping[str, int] | None
    """Who scored each point, unless the hand was given as `taken`."""
    ruling: Ruling | None
    """What the referee found, if the hand was given as `tricks`."""


class Scoreboard(NamedTuple):
    """Begin with `Scoreboard.start`. `dealer` is who deals next."""

    rules: Rules
    seating: Seating
    totals: tuple[int, ...]
    dealer: str
    rows: tuple[Row, ...] = ()
    hands_played: int = 0
    time_called: bool = False
    outcome: Outcome | None = None

    @classmethod
    def start(
        cls, rules: Rules, sides: Sequence[Sequence[str]], first_dealer: str | None = None
    ) -> "Scoreboard":
        """An empty sheet. The first seat deals unless `first_dealer` names another."""
        seating = Seating.of(rules, sides)
        seat = 0 if first_dealer is None else seating.seat_of(first_dealer)
        return cls(rules, seating, (0,) * len(sides), seating.seats[seat])

    @property
    def sides(self) -> tuple[tuple[str, ...], ...]:
        return self.seating.sides

    @property
    def seats(self) -> tuple[str, ...]:
        """The players in order round the table."""
        return self.seating.seats

    @property
    def finished(self) -> bool:
        return self.outcome is not None

    def play(self, line: Line) -> "Scoreboard":
        """The scoreboard after one more line, or a `Refusal` that carries the line's number."""
        self.check_open()
        try:
            return self._after(line)
        except Refusal as refusal:
            raise refusal.on_line(len(self.rows) + 1) from None

    def check_open(self) -> None:
        """Refuse if no line at all can be added."""
        number = len(self.rows) + 1
        if self.outcome is not None:
            raise Refusal(Code.GAME_OVER, "The game is over, so nothing more can be added.", number)
        if number > MOST_LINES:
            raise Refusal(Code.MALFORMED, f"A game can have at most {MOST_LINES} lines.", number)

    def as_json(self) -> dict[str, Any]:
        """The result, as `score` gives it."""
        return {
            **result_json(self.totals, self.outcome),
            "dealer": self.dealer,
            "hands": [{"change": list(row.change), "made": row.made} for row in self.rows],
        }

    def _after(self, line: Line) -> "Scoreboard":
        rules, seating, before, dealer, rows, hands_played, time_called, _ = self
        if isinstance(line, Played):
            dealer = dealer if line.dealer is None else line.dealer
            next_dealer = seating.after(dealer)
            effect = score_hand(rules, seating, before, dealer, line)
            hands_played += 1
        else:
            effect = Effect(self._change_without_play(line))
            moves_on = isinstance(line, Passed) and rules.all_pass == "next_dealer"
            next_dealer = seating.after(dealer) if moves_on else dealer
            time_called = time_called or isinstance(line, TimeCalled)

        change, bidders, made, _, taken, points, ruling = effect
        totals = tuple(map(add, before, change))
        if rules.floor is not None and min(totals) < rules.floor:
            totals = tuple(max(total, rules.floor) for total in totals)
            change = tuple(map(sub, totals, before))
        outcome = find_outcome(
            rules, before, totals, effect, hands_played=hands_played, time_called=time_called
        )
        row = Row(line, dealer, change, totals, bidders, made, taken, points, ruling)
        return Scoreboard(
            rules, seating, totals, next_dealer, (*rows, row), hands_played, time_called, outcome
        )

    def _change_without_play(self, line: Passed | Adjustment | TimeCalled) -> tuple[int, ...]:
        sides = len(self.totals)
        if isinstance(line, Adjustment):
            if len(line.adjust) != sides:
                raise Refusal(
                    Code.MALFORMED,
                    f"Give {sides} numbers, one for each side. You entered {len(line.adjust)}.",
                )
            return line.adjust
        if isinstance(line, Passed) and self.rules.all_pass not in ("redeal", "next_dealer"):
            bidding = self.rules.min_bid is not None
            why = all_pass_rule(self.rules) if bidding else "There is no bidding."
            raise Refusal(Code.BID_NEEDED, f"A hand cannot be passed out in this game. {why}")
        return (0,) * sides


def result_json(totals: Sequence[int], outcome: Outcome | None) -> dict[str, Any]:
    return {
        "totals": list(totals),
        "finished": outcome is not None,
        "winners": list(outcome.winners) if outcome else [],
        "reason": outcome.reason.value if outcome else None,
    }
