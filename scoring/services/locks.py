"""Makes writers to one game take turns."""

from pitchleague.plumbing.gone import unless_gone
from scoring.host import host
from scoring.models import Game


def lock(game: Game) -> None:
    """Lock the host's rows and then the game's, until the transaction ends, and reload it."""
    if game.hosted:
        host().lock(game)
    lock_alone(game)


@unless_gone()
def lock_alone(game: Game) -> None:
    """For a transaction that touches nothing of the host's, and so need not queue for its lock."""
    # Naming the fields keeps the related rows that the host has just read under its own lock.
    fields = [field.attname for field in Game._meta.concrete_fields]
    game.refresh_from_db(fields=fields, from_queryset=Game.objects.select_for_update())
