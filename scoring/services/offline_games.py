"""Takes in the quick games that phones started with no signal. See docs/sync.md."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.db import IntegrityError, transaction
from django.utils import timezone

from scoring.actors import Actor
from scoring.host import Access
from scoring.models import Game
from scoring.services.access import Visitor, admit, is_key_of
from scoring.services.lines import set_seating

# The server's own ids are version 4, so no phone can take one, even while its game is deleted.
PHONES_ID_VERSION = 8
_OLDEST = timedelta(days=365)


def check_phones_id(game_id: UUID) -> None:
    if game_id.version != PHONES_ID_VERSION:
        raise PermissionDenied("The id of a game that a phone starts must be a version 8 UUID.")


def started_at(age: float) -> datetime:
    """A phone's clock may have been reset meanwhile, which is no reason to refuse its game."""
    return timezone.now() - timedelta(seconds=min(max(0, age), _OLDEST.total_seconds()))


def receive_game(
    sent: Game, *, seating: Sequence[int], follows: UUID | None, phone: str
) -> tuple[Game, bool]:
    """Save `sent` under its own id and key, and let the phone in. Also says whether it was new."""
    check_phones_id(sent.pk)
    key, sent.series = sent.key, sent.pk
    with suppress(IntegrityError), transaction.atomic():  # Raised if the id is in use.
        before = Game.objects.filter(pk=follows).first() if follows else None
        if before and len(before.sides) == len(sent.sides) and _keeps_score(before, phone):
            sent.series, sent.key = before.series, before.key
            sent.created_at = max(sent.created_at, before.created_at + timedelta(milliseconds=1))
        sent.save(force_insert=True)
        admit(sent, phone, sent.key)
        set_seating(sent, seating, by=Actor(phone=phone))
        return sent, True
    game = Game.objects.get(pk=sent.pk)
    if not _keeps_score(game, phone):
        if game.hosted or not is_key_of(game, key):
            raise PermissionDenied("This phone cannot score this game. Open its link.")
        admit(game, phone, key)
    return game, False


def _keeps_score(game: Game, phone: str) -> bool:
    return not game.hosted and Visitor(game, Actor(phone=phone)).access is Access.MANAGE
