"""Reads a game's place in its competition, and takes the lock that a change to the game needs."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

from django.db import transaction

from leagues.core.writes import lock_competition, match_lock, version_of
from leagues.models import Match, MatchGame
from pitchleague.plumbing.compiled import CompiledQuery
from scoring.models import Game

_RELATED = ("table", "match__round", "match__stage", "competition__club")
# JSON is slow to read, and a hand needs none of these.
_UNUSED = ("stage__rules", "stage__ranking", "stage__tie_decisions", "round__drawn_from")
_IN_SIGHT = MatchGame.objects.filter(competition__club__hidden_at=None)
_LINKS = _IN_SIGHT.select_related(*_RELATED).defer(*(f"match__{name}" for name in _UNUSED))
_LINK = CompiledQuery(_LINKS.order_by(), "game")


class _Lock(NamedTuple):
    competition: int
    # With none, it is the whole competition's lock.
    match: int | None


def link_of(game: Game) -> MatchGame | None:
    """Read once for each `Game` instance, and again for each write."""
    return getattr(game, "link", None) if Game.link.is_cached(game) else read_link(game)


def read_link(game: Game) -> MatchGame | None:
    """In one statement, so that the competition's version vouches for all the rest."""
    link = _LINK.first(game.pk)
    game.link = link  # Caches both ends of the relation. None clears it.
    if link and link.match:
        link.match.stage.competition = link.competition
    return link


@contextmanager
def game_transaction(game: Game, *, for_lines: bool) -> Iterator[bool]:
    """Yields whether the link that was last read is still true. If not, it has been read again.

    A shared lock cannot become an exclusive one, so the lock is chosen first. If the wait has made
    that the wrong choice, it lets go and starts again.
    """
    link = first = link_of(game) if for_lines else read_link(game)
    while True:
        wanted = _lock_for(link, for_lines)
        with transaction.atomic(), ExitStack() as held:
            version = None
            if wanted and wanted.match:
                held.enter_context(match_lock(wanted.competition, wanted.match))
                version = version_of(wanted.competition)
            elif wanted:
                version = lock_competition(wanted.competition)
            if link and version != link.competition.version:
                link = read_link(game)
            if _lock_for(link, for_lines) == wanted:
                yield link is not None and link is first
                return
            transaction.set_rollback(True)


def _lock_for(link: MatchGame | None, for_lines: bool) -> _Lock | None:
    if link is None:
        return None
    match = link.match
    if not (for_lines and match):
        return _Lock(link.competition_id, None)
    handler = match.stage.handler
    reaches_further = (
        handler.queues_for_tables
        or not handler.result_stands_alone(match)
        # An organiser's line settles the dispute, which is a write to the competition.
        or match.confirmation == Match.Confirmation.DISPUTED
    )
    return _Lock(link.competition_id, None if reaches_further else match.pk)
