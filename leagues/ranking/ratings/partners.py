"""Suggest partnerships that are as even as the ratings allow."""

from collections.abc import Mapping
from typing import NamedTuple

from leagues.ranking.ratings.games import Side


class Suggestion(NamedTuple):
    pairs: tuple[Side, ...]
    """The strongest first, so that neighbours make the closest tables."""
    spare: int | None


def even_pairs(skills: Mapping[int, float]) -> Suggestion:
    """Pair the best with the weakest, and so on inwards, leaving the middle one of an odd count.

    No other pairing of the same people has a smaller gap between its strongest and weakest pair.
    """
    order = sorted(skills, key=lambda player: (-skills[player], player))
    half = len(order) // 2
    pairs = [(order[place], order[-1 - place]) for place in range(half)]
    pairs.sort(key=lambda pair: -skills[pair[0]] - skills[pair[1]])
    return Suggestion(tuple(pairs), order[half] if len(order) % 2 else None)
