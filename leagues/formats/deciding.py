"""How the games of a match add up to its result."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum


class Decide(StrEnum):
    BEST_OF = "best_of"
    GAMES = "games"
    POINTS = "points"

    @property
    def label(self) -> str:
        return {
            Decide.BEST_OF: "Best of them: stop when one side cannot be caught",
            Decide.GAMES: "Play them all; most games wins",
            Decide.POINTS: "Play them all; most points wins",
        }[self]


@dataclass(frozen=True, slots=True)
class GameResult:
    """A finished game, with one number for each side of the match."""

    points: tuple[int, ...]
    winners: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Verdict:
    """`winners` is empty until the match is over, and has several sides after a draw."""

    games_won: tuple[int, ...]
    points: tuple[int, ...]
    winners: tuple[int, ...]
    games_counted: int


def fold(columns: Sequence[int], sides: int) -> tuple[int, ...]:
    """Add a sheet's columns up by side of the match. With called partners each has several."""
    return tuple(sum(columns[side::sides]) for side in range(sides))


def game_result(totals: Sequence[int], winners: Sequence[int], sides: int) -> GameResult:
    return GameResult(fold(totals, sides), tuple(sorted({winner % sides for winner in winners})))


def decide(
    results: Sequence[GameResult], *, sides: int, games: int, by: Decide, must_win: bool
) -> Verdict:
    """Add up the games in order, ignoring any that follow the deciding one.

    A level match is drawn or, if somebody `must_win`, goes on one game at a time.
    """
    won, points = [0] * sides, [0] * sides
    for played, result in enumerate(results, start=1):
        points = [total + more for total, more in zip(points, result.points, strict=True)]
        if len(result.winners) == 1:
            won[result.winners[0]] += 1
        scores = points if by is Decide.POINTS else won
        top = tuple(side for side, score in enumerate(scores) if score == max(scores))
        # A single game's winner may be the side with fewer points, or be shared by only some.
        leaders = result.winners if games == 1 else top
        best, runner_up = sorted(won, reverse=True)[:2]
        out_of_reach = by is Decide.BEST_OF and best - runner_up > games - played
        if (played >= games or out_of_reach) and (len(leaders) == 1 or not must_win):
            return Verdict(tuple(won), tuple(points), leaders, played)
    return Verdict(tuple(won), tuple(points), (), len(results))
