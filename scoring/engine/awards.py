"""Which ways of sharing out a hand's points are possible."""

from collections.abc import Iterator, Mapping
from functools import cache, lru_cache

from scoring.engine.points import Point
from scoring.engine.refusals import Code, Refusal
from scoring.engine.rules import Rules
from scoring.engine.wording import counted, listed, quoted

_Shape = tuple[tuple[int, bool], ...]


def count_points(
    rules: Rules, points: Mapping[str, int | None], sides: int
) -> tuple[tuple[int, ...], dict[str, int]]:
    """What each side took, and the points that somebody scored."""
    on_offer = rules.points
    values = on_offer.values
    taken = [0] * sides
    scored = {}
    for key, side in points.items():
        if key not in values:
            raise Refusal(
                f"{quoted(key)} is not a point in this game. The points are {listed(values)}.",
                code=Code.MALFORMED,
            )
        if side is None:
            continue
        if not 0 <= side < sides:
            raise Refusal(
                f"There is no side {side}. They are numbered 0 to {sides - 1}.", code=Code.MALFORMED
            )
        taken[side] += values[key]
        scored[key] = side
    if len(scored) < len(values) and (absent := on_offer.required.difference(scored)):
        raise Refusal(_say_who(rules, absent), code=Code.IMPOSSIBLE_POINTS)
    return tuple(taken), scored


def check_taken(rules: Rules, taken: tuple[int, ...], sides: int) -> None:
    """Refuse counts that no award of the points can give."""
    if len(taken) != sides:
        whose = "the bidding side and the defenders" if rules.partners == "called" else "each side"
        raise Refusal(
            f"Give {sides} counts, for {whose}. You entered {len(taken)}.", code=Code.MALFORMED
        )
    if not can_be_taken(rules, taken):
        raise Refusal(_why_not(rules, taken), code=Code.IMPOSSIBLE_POINTS)


def can_be_taken(rules: Rules, taken: tuple[int, ...]) -> bool:
    return _can_share(rules.points.shape, taken)


@lru_cache(maxsize=8192)
def _can_share(points: _Shape, taken: tuple[int, ...]) -> bool:
    """Fill the smallest count in every way it can be, then the next from what is left."""

    @cache
    def fits(left: _Shape, wanted: tuple[int, ...]) -> bool:
        if not wanted:
            return all(optional for _, optional in left)
        return any(fits(rest, wanted[1:]) for rest in _after_taking(left, wanted[0]))

    possible = min(taken) >= 0 and sum(taken) <= sum(value for value, _ in points)
    return possible and fits(points, tuple(sorted(taken)))


def _after_taking(points: _Shape, count: int) -> Iterator[_Shape]:
    """What is left by each different choice of points that adds up to `count`."""
    if count == 0:
        yield points
    for index, point in enumerate(points):
        if point[0] <= count and (index == 0 or point != points[index - 1]):
            for rest in _after_taking(points[index + 1 :], count - point[0]):
                yield points[:index] + rest


def _why_not(rules: Rules, taken: tuple[int, ...]) -> str:
    required = [point for point in rules.points if not point.optional]
    fewest, entered = sum(point.value for point in required), sum(taken)
    if min(taken) < 0:
        return "Enter the points each side took, 0 or more. A set is worked out from the bid."
    if fewest == rules.top_bid != entered:
        return f"Every hand has exactly {counted(fewest, 'point')}. You entered {entered}."
    if entered > rules.top_bid:
        return f"A hand has at most {counted(rules.top_bid, 'point')}. You entered {entered}."
    if entered < fewest:
        return (
            f"{_always(required)}, so a hand has at least {counted(fewest, 'point')}. "
            f"You entered {entered}."
        )
    large = listed(f"{p.label} is worth {p.value}" for p in rules.points if p.value > 1)
    return f"The points cannot fall {listed(taken)}: {large}, and a point is never split."


def _say_who(rules: Rules, absent: frozenset[str]) -> str:
    missing = [point for point in rules.points if point.key in absent]
    return f"{_always(missing)}. Say who got {'it' if len(missing) == 1 else 'them'}."


def _always(points: list[Point]) -> str:
    verb = "is" if len(points) == 1 else "are"
    return f"{listed(point.label for point in points)} {verb} always scored"
