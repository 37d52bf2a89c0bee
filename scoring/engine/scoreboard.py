"""A game so far. Playing a line gives a new scoreboard and leaves the old one as it was."""

from collections.abc import Iterable, Mapping, Sequence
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

    @property
    def sets(self) -> tuple[int, ...]:
        """How many times each side has been set."""
        return tuple(_times_set(side, self.rows) for side in range(len(self.totals)))

    def play(self, line: Line) -> "Scoreboard":
        """The scoreboard after one more line, or a `Refusal` that carries the line's number."""
        return self.play_all((line,))

    def play_all(self, lines: Iterable[Line]) -> "Scoreboard":
        """The same as playing each line in turn, without a scoreboard for every one."""
        rules, seating, totals, dealer, earlier, played, time_called, outcome = self
        rows, floor, most_sets = list(earlier), rules.floor, rules.lose_on_sets
        set_out: tuple[int, ...] = ()
        try:
            for line in lines:
                if outcome is not None or len(rows) >= MOST_LINES:
                    raise _closed(outcome)
                if isinstance(line, Played):
                    dealt_by = dealer if line.dealer is None else line.dealer
                    dealer = seating.after(dealt_by)
                    effect = score_hand(rules, seating, totals, dealt_by, line)
                    played += 1
                else:
                    effect = Effect(self._change_without_play(line))
                    moves_on = isinstance(line, Passed) and rules.all_pass == "next_dealer"
                    dealt_by, dealer = dealer, seating.after(dealer) if moves_on else dealer
                    time_called = time_called or isinstance(line, TimeCalled)

                before, totals = totals, tuple(map(add, totals, effect.change))
                if floor is not None and min(totals) < floor:
                    totals = tuple(max(total, floor) for total in totals)
                    effect.change = tuple(map(sub, totals, before))
                if most_sets and effect.made is False:
                    set_out = tuple(
                        side for side in effect.bidders if _times_set(side, rows) + 1 >= most_sets
                    )
                outcome = find_outcome(rules, before, totals, effect, played, time_called, set_out)
                rows.append(
                    Row(line, dealt_by, effect.change, totals, effect.bidders, effect.made,
                        effect.taken, effect.points, effect.ruling)
                )  # fmt: skip
        except Refusal as refusal:
            # `lines` may parse as it goes, and after the end even a line it cannot read is late.
            raise (refusal if outcome is None else _closed(outcome)).on_line(
                len(rows) + 1
            ) from None
        return Scoreboard(rules, seating, totals, dealer, tuple(rows), played, time_called, outcome)

    def check_open(self) -> None:
        """Refuse if no line at all can be added."""
        if self.outcome is not None or len(self.rows) >= MOST_LINES:
            raise _closed(self.outcome).on_line(len(self.rows) + 1)

    def as_json(self) -> dict[str, Any]:
        """The result, as `score` gives it."""
        return {
            **result_json(self.totals, self.outcome),
            "dealer": self.dealer,
            "hands": [{"change": list(row.change), "made": row.made} for row in self.rows],
        }

    def _change_without_play(self, line: Passed | Adjustment | TimeCalled) -> tuple[int, ...]:
        sides = len(self.totals)
        if isinstance(line, Adjustment):
            if len(line.adjust) != sides:
                raise Refusal(
                    f"Give {sides} numbers, one for each side. You entered {len(line.adjust)}.",
                    code=Code.MALFORMED,
                )
            return line.adjust
        if isinstance(line, Passed) and self.rules.all_pass not in ("redeal", "next_dealer"):
            bidding = self.rules.min_bid is not None
            why = all_pass_rule(self.rules) if bidding else "There is no bidding."
            raise Refusal(f"A hand cannot be passed out in this game. {why}", code=Code.BID_NEEDED)
        return (0,) * sides


def _times_set(side: int, rows: Iterable[Row]) -> int:
    return sum(row.made is False and side in row.bidders for row in rows)


def _closed(outcome: Outcome | None) -> Refusal:
    if outcome is None:
        return Refusal(f"A game can have at most {MOST_LINES} lines.", code=Code.MALFORMED)
    return Refusal("The game is over, so nothing more can be added.", code=Code.GAME_OVER)


def result_json(totals: Sequence[int], outcome: Outcome | None) -> dict[str, Any]:
    return {
        "totals": list(totals),
        "finished": outcome is not None,
        "winners": list(outcome.winners) if outcome else [],
        "reason": outcome.reason.value if outcome else None,
    }
