"""Made-up but legal games, for the demo, the tests and the benchmarks.

No cards are dealt. Each player draws a number for the strength of their hand, the strongest bids
on it, and each point falls by chance, weighted by that strength and by the players' skill.
"""

from collections.abc import Mapping, Sequence
from math import exp
from random import Random
from typing import Any

from scoring.engine.cards import SUITS, pack
from scoring.engine.lines import Line, Passed, Played, TimeCalled
from scoring.engine.points import Point
from scoring.engine.rules import Rules
from scoring.engine.scoreboard import Scoreboard

_HANDS_IN_A_TIMED_GAME = 10
_HANDS_BEFORE_GIVING_UP = 80
_CHANCE_SCORED = {"game": 0.94, "gift": 0.15, "turned_jack": 0.08}
_BIDDERS_EDGE = {"high": 1.5, "game": 0.3, "jack": 0.3, "low": -0.5}


def simulate_lines(
    rules: Rules,
    sides: Sequence[Sequence[str]],
    seed: int | str | Random,
    *,
    skills: Mapping[str, float] | None = None,
) -> list[dict[str, Any]]:
    """The lines of a finished game, as JSON."""
    board = simulate_game(rules, sides, seed, skills=skills)
    return [row.line.as_json() for row in board.rows]


def simulate_game(
    rules: Rules,
    sides: Sequence[Sequence[str]],
    seed: int | str | Random,
    *,
    skills: Mapping[str, float] | None = None,
) -> Scoreboard:
    """A finished game. A skill of 0 is average, and 1 is very good."""
    chance = seed if isinstance(seed, Random) else Random(seed)
    board = Scoreboard.start(rules, sides)
    skill = [sum((skills or {}).get(name, 0) for name in side) / len(side) for side in sides]
    dealt = len(board.seats) * (rules.cards_dealt + (0 if rules.redraw == "none" else 4))
    in_play = 1.0 if rules.redraw == "whole_pack" else dealt / len(pack(rules))
    timed = rules.target is None and rules.hands is None
    time_at = _HANDS_IN_A_TIMED_GAME if timed else _HANDS_BEFORE_GIVING_UP
    while not board.finished:
        if board.hands_played >= time_at and not (board.time_called or rules.hands):
            board = board.play(TimeCalled(time=True))
        else:
            board = board.play(_deal(board, chance, skill, in_play))
    return board


def _deal(board: Scoreboard, chance: Random, skill: list[float], in_play: float) -> Line:
    rules, seating = board.rules, board.seating
    strength, bidder = max((chance.gauss(0, 1), name) for name in seating.seats)
    scored = [p for p in rules.points if not p.optional or _is_scored(p, chance, in_play)]
    trump = chance.choice(tuple(SUITS))

    nobody_bids = strength < -0.2
    if nobody_bids and rules.min_bid is not None and rules.all_pass in ("redeal", "next_dealer"):
        return Passed(passed=True)
    if rules.min_bid is None or (nobody_bids and rules.all_pass == "play"):
        weights = [exp(0.3 * each) for each in skill]
        shares = {point.key: chance.choices(range(len(skill)), weights)[0] for point in scored}
        return Played(trump=trump, points={**shares})
    if nobody_bids:
        bidder = board.dealer

    side = seating.side_of(bidder)
    others = [other for other in range(len(skill)) if other != side]
    edge = 0.5 + 0.7 * strength + 0.4 * (skill[side] - sum(skill[o] for o in others) / len(others))
    partner = None
    if rules.partners == "called":
        partner = seating.seats[chance.choice(others)] if chance.random() < 0.9 else None
        side, others = 0, [1]
    points: dict[str, int | None] = {}
    for point in scored:
        kept = chance.random() < _logistic(edge + _BIDDERS_EDGE.get(point.key, 0))
        points[point.key] = side if kept else chance.choice(others)

    hand: dict[str, Any] = {"bidder": bidder, "partner": partner, "trump": trump, "points": points}
    in_the_hole = board.totals[seating.side_of(bidder)] < 0
    moon = rules.moon
    if moon and strength > 2.6 and not (in_the_hole and moon.in_the_hole == "not_allowed"):
        swept = all(taker == side for taker in points.values())
        double = moon.double and chance.random() < 0.15
        all_tricks = moon.all_tricks and swept and chance.random() < 0.65
        return Played(**hand, bid="double_moon" if double else "moon", all_tricks=all_tricks)
    worth = sum(p.value * (min(in_play, 1) if p.optional else 1) for p in rules.points)
    hoped = round(1 + worth * (0.4 + 0.1 * strength) + chance.gauss(0, 0.3 + 0.06 * worth))
    return Played(**hand, bid=min(max(hoped, rules.min_bid), rules.top_bid))


def _is_scored(point: Point, chance: Random, in_play: float) -> bool:
    # Bidders choose a suit they hold, so a trump turns up more often than a card picked blind.
    return chance.random() < _CHANCE_SCORED.get(point.key, 1.3 * in_play)


def _logistic(edge: float) -> float:
    return 1 / (1 + exp(-edge))
