"""Saves many games from one checked sheet. Years of results have few distinct scores."""

from collections.abc import Callable, Sequence
from uuid import UUID, uuid4

from pitchleague.plumbing.inserts import insert_copies
from scoring.bulk import Draft
from scoring.keys import new_key
from scoring.models import Game, Hand
from scoring.services.games import Sides


def save_copies(
    copies: Sequence[tuple[Draft, Sides]], new_id: Callable[[], UUID] = uuid4
) -> list[UUID]:
    """Each draft's sheet under these names, which must fit its seats. Gives the games' ids."""
    games = [(draft, new_id(), sides) for draft, sides in copies]
    insert_copies(
        Game,
        ("id", "key", "sides"),
        ((draft.game, (pk, new_key(), sides)) for draft, pk, sides in games),
    )
    insert_copies(
        Hand, ("game",), ((hand, (pk,)) for draft, pk, _ in games for hand in draft.hands)
    )
    return [pk for _, pk, _ in games]
