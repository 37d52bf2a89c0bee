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
    # False if only the winner was recorded. The points are then zeros.
    scored: bool = True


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


def game_result(
    totals: Sequence[int], winners: Sequence[int], sides: int, *, scored: bool = True
) -> GameResult:
    won_by = tuple(sorted({winner % sides for winner in winners}))
    return GameResult(fold(totals, sides), won_by, scored)


def winners_in_order(games_won: Sequence[int]) -> list[int]:
    """Each game's winner, given only how many each side won. The deciding game comes last."""
    fewest_first = sorted(range(len(games_won)), key=games_won.__getitem__)
    return [side for side in fewest_first for _ in range(games_won[side])]


def decide(
    results: Sequence[GameResult], *, sides: int, games: int, by: Decide, must_win: bool
) -> Verdict:
    """Add up the games in order, ignoring any that follow the deciding one.

    A level match is drawn or, if somebody `must_win`, goes on one game at a time. Points decide
    only if every game has a score.
    """
    if by is Decide.POINTS and not all(result.scored for result in results):
        by = Decide.GAMES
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
