"""Everything about one player or one pair. Games are given in the order they were played."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from leagues.ratings.statistics.bidding import HandFigures, hand_figures
from leagues.ratings.statistics.records import (
    Appearance,
    PlayedGame,
    Record,
    Result,
    Side,
    Streak,
    best,
    biggest_comeback,
    longest,
    records,
    streaks,
)
from leagues.ratings.statistics.summaries import SideHand, count_hands


@dataclass(frozen=True, slots=True)
class Career:
    record: Record
    totals_only: int
    """The games that count in the record and in none of the figures for each hand."""
    hands: tuple[HandFigures, ...]
    current_streak: Streak | None
    longest_wins: Streak | None
    longest_losses: Streak | None
    comeback: Appearance | None
    partners: Mapping[Side, Record]
    opponents: Mapping[Side, Record]

    @property
    def best_partner(self) -> Side | None:
        return best(self.partners)


def player_career(games: Iterable[PlayedGame], player: int) -> Career:
    own = [
        Appearance(game, side)
        for game in games
        for side, players in enumerate(game.sides)
        if player in players
    ]
    return _career(
        own,
        player_hands(own, player),
        partners=records(((p,), a.result) for a in own for p in a.players if p != player),
        opponents=records(((p,), result) for side, result in _meetings(own) for p in side),
    )


def pair_career(games: Iterable[PlayedGame], one: int, other: int) -> Career:
    own = [
        Appearance(game, side)
        for game in games
        for side, players in enumerate(game.sides)
        if players in ((one, other), (other, one))
    ]
    return _career(
        own,
        hand_figures(count_hands(a.packed_hands for a in own).items()),
        partners={},
        opponents=records((tuple(sorted(side)), result) for side, result in _meetings(own) if side),
    )


def player_hands(own: Iterable[Appearance], player: int) -> tuple[HandFigures, ...]:
    """A player's bids are their own; what the side took and scored is shared with the partner."""
    by_position = defaultdict(list)
    for appearance in own:
        by_position[appearance.players.index(player)].append(appearance.packed_hands)
    hands: list[tuple[SideHand, int]] = [
        (hand.seen_by(position), times)
        for position, packed in by_position.items()
        for hand, times in count_hands(packed).items()
    ]
    return hand_figures(hands)


def _career(
    own: Sequence[Appearance],
    hands: tuple[HandFigures, ...],
    partners: Mapping[Side, Record],
    opponents: Mapping[Side, Record],
) -> Career:
    runs = streaks(own)
    return Career(
        record=Record.of([a.result for a in own]),
        totals_only=sum(not a.game.summary.hands for a in own),
        hands=hands,
        current_streak=runs[-1] if runs else None,
        longest_wins=longest(runs, Result.WON),
        longest_losses=longest(runs, Result.LOST),
        comeback=biggest_comeback(own),
        partners=partners,
        opponents=opponents,
    )


def _meetings(own: Iterable[Appearance]) -> Iterator[tuple[Side, Result]]:
    for game, side in own:
        for other, players in enumerate(game.sides):
            if other != side:
                yield players, game.between(side, other)
