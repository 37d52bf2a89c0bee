"""Makes writers to one game take turns."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from pitchleague.plumbing.gone import unless_gone
from scoring.host import host
from scoring.models import Game


@contextmanager
def host_transaction(game: Game, *, for_lines: bool = False) -> Iterator[bool]:
    """A transaction with the locks that come before the game's own. See `Host.transaction`."""
    with host().transaction(game, for_lines=for_lines) if game.hosted else _alone() as unchanged:
        yield unchanged


@unless_gone()
def lock(game: Game) -> None:
    """Lock the game's row until the transaction ends, and reload it."""
    # Naming the fields keeps the related rows that the host has just read under its own lock.
    fields = [field.attname for field in Game._meta.concrete_fields]
    game.refresh_from_db(fields=fields, from_queryset=Game.objects.select_for_update(no_key=True))


@contextmanager
def _alone() -> Iterator[bool]:
    with transaction.atomic():
        yield True
