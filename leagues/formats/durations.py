"""How long a match takes. The hands are simulated, and the minutes here are assumptions."""

from dataclasses import dataclass
from functools import lru_cache
from random import Random
from statistics import fmean

from scoring.engine import Rules
from scoring.engine.simulation import simulate_game

HAND_MINUTES = 3.0
REDRAW_HAND_MINUTES = 4.0
# Finding the table and sitting down, and handing in the result.
CHANGEOVER_MINUTES = 3.0

# The standard deviation of the logarithm of one table's pace, within a room.
_TABLES_DIFFER_BY = 0.18
_SAMPLES = 400
# Bounds the work for rules whose games are long.
_MOST_HANDS = 3_000


@dataclass(frozen=True, slots=True)
class MatchTiming:
    """All that decides how long a match takes."""

    hands: tuple[int, ...]
    """The lengths of a sample of games."""
    hand_minutes: float
    games: int = 1
    """On each of its `boards`, which are played at the same time."""
    boards: int = 1
    all_played: bool = False
    must_win: bool = False
    time_limit: int | None = None
    """Minutes for each game."""

    @property
    def time_is_up_after(self) -> int | None:
        return self.time_limit and self.time_limit * self.games


@lru_cache(maxsize=32)
def hands_in_a_game(rules: Rules) -> tuple[int, ...]:
    rules, chance = rules.model_copy(update={"partners": "fixed"}), Random(0)
    lengths: list[int] = []
    while len(lengths) < _SAMPLES and sum(lengths) < _MOST_HANDS:
        lengths.append(simulate_game(rules, [["N", "S"], ["E", "W"]], chance).hands_played)
    return tuple(lengths)


def minutes_a_hand(rules: Rules, game_minutes: int | None = None) -> float:
    """From `game_minutes`, if the director knows how long a game by these rules takes."""
    if game_minutes:
        return game_minutes / fmean(hands_in_a_game(rules))
    return HAND_MINUTES if rules.redraw == "none" else REDRAW_HAND_MINUTES


@lru_cache(maxsize=64)
def untimed_minutes(timing: MatchTiming) -> tuple[float, ...]:
    """A sample of lengths from the call to the result, shortest first, with no time limit."""
    chance, hands = Random(0), timing.hands
    samples = (
        _hands_played(timing, hands[at % len(hands)], chance)
        * timing.hand_minutes
        * chance.lognormvariate(0, _TABLES_DIFFER_BY)
        for at in range(_SAMPLES)
    )
    return tuple(sorted(CHANGEOVER_MINUTES + minutes for minutes in samples))


def match_minutes(timing: MatchTiming, pace: float) -> list[int]:
    """The same in a room that takes `pace` times as long. After time, the hand is finished."""
    paced = [pace * minutes for minutes in untimed_minutes(timing)]
    if limit := timing.time_is_up_after:
        paced = [min(minutes, limit + pace * timing.hand_minutes) for minutes in paced]
    return [max(round(minutes), 1) for minutes in paced]


def _hands_played(timing: MatchTiming, first_game: int, chance: Random) -> int:
    """At the board that takes longest, between evenly matched sides."""
    total, boards, lead = timing.games * timing.boards, [0] * timing.boards, 0
    for played in range(1, total + 1):
        boards[played % timing.boards] += first_game if played == 1 else chance.choice(timing.hands)
        lead += chance.choice((1, -1))
        if not timing.all_played and abs(lead) > total - played:
            break
    return max(boards) + (chance.choice(timing.hands) if timing.must_win and not lead else 0)
