"""Makes writers to one game take turns."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from pitchleague.plumbing.compiled import CompiledQuery
from pitchleague.plumbing.gone import Gone
from scoring.host import host
from scoring.models import Game

_LOCKED = CompiledQuery(Game.objects.select_for_update(no_key=True), "pk")


@contextmanager
def host_transaction(game: Game, *, for_lines: bool = False) -> Iterator[bool]:
    """A transaction with the locks that come before the game's own. See `Host.transaction`."""
    with host().transaction(game, for_lines=for_lines) if game.hosted else _alone() as unchanged:
        yield unchanged


def lock(game: Game) -> None:
    """Lock the game's row until the transaction ends, and reload it."""
    if (current := _LOCKED.first(game.pk)) is None:
        raise Gone
    # Only its own fields, to keep the related rows that the host has just read under its own lock.
    for field in Game._meta.concrete_fields:
        setattr(game, field.attname, getattr(current, field.attname))


@contextmanager
def _alone() -> Iterator[bool]:
    with transaction.atomic():
        yield True
