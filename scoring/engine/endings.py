"""Whether a line ends the game, and who wins."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from scoring.engine.hands import Effect
from scoring.engine.refusals import Code, Refusal
from scoring.engine.rules import Rules


class Reason(StrEnum):
    """How a game ended."""

    MOON = "moon"
    BUST = "bust"
    TARGET = "target"
    TIME = "time"
    HANDS = "hands"
    NO_SCORE = "no_score"  # An organiser recorded only who won.


@dataclass(frozen=True, slots=True)
class Outcome:
    """The winning side, or the sides that share the game. It is not always the highest total."""

    winners: tuple[int, ...]
    reason: Reason


def find_outcome(
    rules: Rules,
    before: tuple[int, ...],
    totals: tuple[int, ...],
    effect: Effect,
    hands_played: int,
    time_called: bool,
    set_out: tuple[int, ...],
) -> Outcome | None:
    """The first ending that applies after a line. `set_out` have reached `lose_on_sets`."""
    if effect.outright and effect.made:
        return Outcome(tuple(sorted(effect.bidders)), Reason.MOON)

    lose_at = rules.lose_at
    if effect.outright or set_out or (lose_at is not None and min(totals) <= lose_at):
        bust = effect.bidders if effect.outright else set_out
        return Outcome(_left_standing(lose_at, totals, bust), Reason.BUST)

    target = rules.target
    if target is not None and max(totals) >= target:
        winners = _going_out(rules, target, before, totals, effect)
        if winners:
            return Outcome(winners, Reason.TARGET)

    if time_called or (rules.hands is not None and hands_played >= rules.hands):
        winners = highest(totals, range(len(totals)))
        if len(winners) == 1 or rules.on_tie == "draw":
            return Outcome(winners, Reason.TIME if time_called else Reason.HANDS)
    return None


def highest(totals: Sequence[int], sides: Iterable[int]) -> tuple[int, ...]:
    """Those of `sides` that have the highest total among them."""
    ordered = sorted(sides)
    best = max((totals[side] for side in ordered), default=None)
    return tuple(side for side in ordered if totals[side] == best)


def lead_of(side: int, totals: Sequence[int]) -> int:
    """How far a side is ahead of the best of the others."""
    return totals[side] - max(total for other, total in enumerate(totals) if other != side)


def _left_standing(
    lose_at: int | None, totals: tuple[int, ...], bust: tuple[int, ...]
) -> tuple[int, ...]:
    standing = [
        side
        for side, total in enumerate(totals)
        if (lose_at is None or total > lose_at) and side not in bust
    ]
    return highest(totals, standing or range(len(totals)))


def _going_out(
    rules: Rules, target: int, before: tuple[int, ...], totals: tuple[int, ...], effect: Effect
) -> tuple[int, ...]:
    able = [
        side
        for side, total in enumerate(totals)
        if total >= target
        and (effect.made or side not in effect.bidders)
        and (rules.win_by is None or lead_of(side, totals) >= rules.win_by)
    ]
    if len(able) == 1 and rules.going_out != "bidder_only":
        return (able[0],)
    if rules.going_out in ("bidder_first", "bidder_only"):
        bidders = highest(totals, (side for side in able if side in effect.bidders))
        if bidders or rules.going_out == "bidder_only":
            return bidders
    if rules.going_out == "count_in_order" and able and effect.taken is not None:
        first = _first_counted_out(rules, target, before, effect, able)
        if first is not None:
            return (first,)
    leaders = highest(totals, able)
    if len(leaders) > 1 and rules.going_out == "high_score_then_bidder":
        return tuple(side for side in leaders if side in effect.bidders)
    return leaders if len(leaders) == 1 else ()


def _first_counted_out(
    rules: Rules, target: int, before: tuple[int, ...], effect: Effect, able: list[int]
) -> int | None:
    if effect.points is None:
        raise Refusal(
            f"More than one side reaches {target} on this hand, and the points are counted in "
            "order. Say who got each point.",
            code=Code.POINTS_NEEDED,
        )
    running = list(before)
    for point in rules.points:
        side = effect.points.get(point.key)
        if side is not None and side in able:
            running[side] += point.value
            if running[side] >= target:
                return side
    return None
