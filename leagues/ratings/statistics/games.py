"""Statistics of games, given in the order of play: records, streaks and overviews."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from itertools import combinations, takewhile
from typing import NamedTuple, TypeVar

from leagues.ranking.ratings.games import Side
from leagues.ratings.statistics import hands
from leagues.ratings.statistics.hands import HandFigures, Rate, Role, SideHand, Summary
from scoring.engine import Reason

Key = TypeVar("Key", bound=Hashable)

_PRIOR_DRAWS = 10
"""Draws added to a record before comparing, so that 1 win of 1 ranks below 18 of 20."""

_RIVALRIES = 10
_PARTNERS_NEED_GAMES = 5


class Result(StrEnum):
    WON = "won"
    DRAWN = "drawn"
    LOST = "lost"


def results_of(sides: int, winners: tuple[int, ...], reason: str) -> tuple[Result, ...]:
    """Sides that share the top total draw. Called partners who make a moon both win."""
    top = Result.WON if len(winners) == 1 or reason == Reason.MOON else Result.DRAWN
    return tuple(top if side in winners else Result.LOST for side in range(sides))


def between(totals: Sequence[int], results: Sequence[Result], side: int, other: int) -> Result:
    """How one side did against another. Of two that lost, the higher total did better."""
    if results[side] is not Result.LOST:
        return Result.WON if results[other] is Result.LOST else Result.DRAWN
    if results[other] is not Result.LOST or totals[side] < totals[other]:
        return Result.LOST
    return Result.WON if totals[side] > totals[other] else Result.DRAWN


class PlayedGame(NamedTuple):
    """A finished game. A team known only by its name is a side with no players."""

    key: int
    date: date
    sides: tuple[Side, ...]
    totals: tuple[int, ...]
    results: tuple[Result, ...]
    summary: Summary
    scored: bool = True
    """False if only the winner was recorded. The totals are then zeros."""


class Appearance(NamedTuple):
    """One side's part in a game."""

    game: PlayedGame
    side: int

    @property
    def result(self) -> Result:
        return self.game.results[self.side]

    @property
    def players(self) -> Side:
        return self.game.sides[self.side]

    @property
    def total(self) -> int:
        return self.game.totals[self.side]

    @property
    def packed_hands(self) -> bytes:
        return hands.of_side(self.game.summary.hands, self.side, len(self.game.sides))


class Record(NamedTuple):
    won: int
    drawn: int
    lost: int

    @classmethod
    def of(cls, results: Sequence[Result]) -> "Record":
        return cls(*map(results.count, (Result.WON, Result.DRAWN, Result.LOST)))

    @property
    def played(self) -> int:
        return sum(self)

    @property
    def wins(self) -> Rate:
        return Rate(self.won, self.played)

    @property
    def merit(self) -> float:
        return (self.won + (self.drawn + _PRIOR_DRAWS) / 2) / (self.played + _PRIOR_DRAWS)


class Streak(NamedTuple):
    result: Result
    length: int
    ended: date


def current_streak(results: Sequence[Result], dates: Sequence[date]) -> Streak | None:
    run = list(takewhile(lambda result: result is results[-1], reversed(results)))
    return Streak(run[0], len(run), dates[-1]) if run else None


def longest_streak(results: Sequence[Result], dates: Sequence[date], of: Result) -> Streak | None:
    """Of equal runs, the earliest."""
    most = length = end = 0
    for at, result in enumerate(results):
        length = length + 1 if result is of else 0
        if length > most:
            most, end = length, at
    return Streak(of, most, dates[end]) if most else None


def biggest_comeback(appearances: Iterable[Appearance]) -> Appearance | None:
    wins = (a for a in appearances if a.game.summary.comeback and a.result is Result.WON)
    return max(wins, key=lambda a: a.game.summary.comeback, default=None)


def records(results: Iterable[tuple[Key, Result]]) -> dict[Key, Record]:
    """A record for each key, the most played first."""
    return counted_records(Counter(results))


def counted_records(times: Counter[tuple[Key, Result]]) -> dict[Key, Record]:
    won, drawn, lost = Result.WON, Result.DRAWN, Result.LOST
    each = {key: Record(times[key, won], times[key, drawn], times[key, lost]) for key, _ in times}
    return dict(sorted(each.items(), key=lambda item: -item[1].played))


def best(candidates: Mapping[Key, Record]) -> tuple[Key, Record] | None:
    """The highest `merit` among those with a win, and enough games for it to mean something."""
    regulars = (each for each in candidates.items() if each[1].played >= _PARTNERS_NEED_GAMES)
    winners = ((key, record) for key, record in regulars if record.won)
    return max(winners, key=lambda winner: winner[1].merit, default=None)


class PlayerLine(NamedTuple):
    player: int
    record: Record
    longest_wins: Streak | None
    hands: HandFigures | None
    """In the size of game that was played most, so that one player compares with the next."""


class BoldBid(NamedTuple):
    by: Appearance
    hand: SideHand

    @property
    def name(self) -> str:
        return hands.bid_name(self.hand.bid)


@dataclass(frozen=True, slots=True)
class Overview:
    games: int
    totals_only: int
    hands: tuple[HandFigures, ...]
    players: tuple[PlayerLine, ...]
    """The best record first."""
    best_pair: tuple[Side, Record] | None
    rivalries: tuple[tuple[Side, Side, Record], ...]
    """Two sides, and the first one's record against the second."""
    high_scores: tuple[Appearance, ...]
    comeback: Appearance | None
    boldest_bid: BoldBid | None

    @property
    def longest_wins(self) -> list[PlayerLine]:
        """Everyone who shares the longest run of wins."""
        runs = [(line.longest_wins.length, line) for line in self.players if line.longest_wins]
        most = max((length for length, _ in runs), default=0)
        return [line for length, line in runs if length == most > 1]


def overview(games: Sequence[PlayedGame]) -> Overview:
    """Games are given in the order they were played; of equal records, the earliest is kept."""
    every = _appearances(games)
    counts = hands.count_hands(game.summary.hands for game in games)
    first_sides = hands.count_hands(a.packed_hands for a in every if a.side == 0)
    kinds = hands.table_figures(counts, first_sides)
    pairs = records((tuple(sorted(a.players)), a.result) for a in every if len(a.players) == 2)
    high_score = max((a.total for a in every if a.game.scored), default=0)
    return Overview(
        games=len(games),
        totals_only=sum(not game.summary.hands for game in games),
        hands=kinds,
        players=_player_lines(every, kinds[0].top_bid if kinds else None),
        best_pair=best(pairs),
        rivalries=_rivalries(games),
        high_scores=tuple(a for a in every if a.total == high_score and a.game.scored),
        comeback=biggest_comeback(every),
        boldest_bid=_boldest_bid(every, counts),
    )


def _appearances(games: Iterable[PlayedGame]) -> list[Appearance]:
    return [Appearance(game, side) for game in games for side in range(len(game.sides))]


def _player_lines(every: Iterable[Appearance], top_bid: int | None) -> tuple[PlayerLine, ...]:
    by_player = defaultdict(list)
    for appearance in every:
        for player in appearance.players:
            by_player[player].append(appearance)
    lines = []
    for player, own in by_player.items():
        results = [a.result for a in own]
        wins = longest_streak(results, [a.game.date for a in own], Result.WON)
        kinds = hands.player_figures((a.players.index(player), a.packed_hands) for a in own)
        kind = next((kind for kind in kinds if kind.top_bid == top_bid), None)
        lines.append(PlayerLine(player, Record.of(results), wins, kind))
    return tuple(sorted(lines, key=lambda line: (-line.record.merit, line.player)))


def _rivalries(games: Iterable[PlayedGame]) -> tuple[tuple[Side, Side, Record], ...]:
    def meetings(game: PlayedGame) -> Iterator[tuple[tuple[Side, Side], Result]]:
        sides = sorted((tuple(sorted(side)), at) for at, side in enumerate(game.sides) if side)
        for (a, i), (b, j) in combinations(sides, 2):
            yield (a, b), between(game.totals, game.results, i, j)

    met = records(meeting for game in games for meeting in meetings(game))
    repeated = [(*sides, record) for sides, record in met.items() if record.played > 1]
    return tuple(repeated[:_RIVALRIES])


def _boldest_bid(every: Iterable[Appearance], seen: Iterable[SideHand]) -> BoldBid | None:
    """The highest bid for its game, a made one before one that was set."""

    def boldness(hand: SideHand) -> tuple[float, bool]:
        return (hand.bid if hand.is_moon else hand.bid / hand.top_bid), hand.made

    most = max((boldness(hand) for hand in seen if hand.role == Role.BIDDER), default=None)
    if most is None:
        return None
    return next(
        BoldBid(appearance, hand)
        for appearance in every
        for hand in hands.count_hands([appearance.packed_hands])
        if hand.role == Role.BIDDER and boldness(hand) == most
    )
