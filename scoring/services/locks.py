"""Makes writers to one game take turns."""

from scoring.host import host
from scoring.models import Game


def lock(game: Game) -> None:
    """Lock the host's rows and then the game's, until the transaction ends, and reload it."""
    if game.hosted:
        host().lock(game)
    game.refresh_from_db(from_queryset=Game.objects.select_for_update())
