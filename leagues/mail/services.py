"""Queueing mail, and stopping it. `sending.py` sends it."""

import hashlib
from collections.abc import Iterable
from datetime import timedelta
from typing import Any, NamedTuple

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from leagues.core.background import queue_after_commit
from leagues.core.names import tidy
from leagues.core.writes import save_fields
from leagues.limits import NAME_LENGTH
from leagues.mail.wording import Writer
from leagues.models import Club, Competition, Email, Mailbox, Mailing, Player
from leagues.models.mail import SUBJECT_LENGTH

SEND_TASK = "leagues.tasks.send_mail"


class Addressee(NamedTuple):
    """Someone who is not one of the club's players."""

    name: str
    email: str


def can_send_mail() -> bool:
    """Without the site's address, the link that stops its email would lead nowhere."""
    return bool(settings.EMAIL_ENABLED and (settings.PUBLIC_URL or settings.HALL))


@transaction.atomic
def queue_mail(
    scope: Club | Competition,
    to: Iterable[Player | Addressee],
    subject: str,
    text: str = "",
    *,
    writer: Writer | None = None,
    about: dict[str, Any] | None = None,
    limited: bool = False,
    delay: timedelta = timedelta(0),
) -> Mailing | None:
    """Save an email for everyone who has an address. None if nobody has, or mail is off.

    `writer` is a module-level function that words each one as it is sent, from the ids and dates in
    `about`. Mail that a stranger can cause must be `limited`.
    """
    recipients = [each for each in dict.fromkeys(to) if each.email]
    if not (recipients and can_send_mail()):
        return None
    competition = scope if isinstance(scope, Competition) else None
    mailing = Mailing.objects.create(
        club_id=competition.club_id if competition else scope.pk,
        competition=competition,
        subject=tidy(subject)[:SUBJECT_LENGTH],
        text=text,
        writer=f"{writer.__module__}.{writer.__name__}" if writer else "",
        about=about or {},
        limited=limited,
    )
    Email.objects.bulk_create(
        Email(
            mailing=mailing,
            player=each if isinstance(each, Player) else None,
            name="" if isinstance(each, Player) else tidy(each.name)[:NAME_LENGTH],
            address=each.email,
            due_at=timezone.now() + delay,
        )
        for each in recipients
    )
    queue_after_commit(SEND_TASK)
    return mailing


def digest_of(address: str) -> str:
    return hashlib.sha256(address.strip().lower().encode()).hexdigest()


def mailbox_of(club: Club, address: str) -> Mailbox:
    return club.mailboxes.get_or_create(digest=digest_of(address))[0]


def reachable(club: Club, players: Iterable[Player]) -> list[Player]:
    """Those who have an address that has not stopped the club's email."""
    stopped = set(club.mailboxes.filter(stopped=True).values_list("digest", flat=True))
    return [each for each in players if each.email and digest_of(each.email) not in stopped]


def set_stopped(mailbox: Mailbox, *, stopped: bool) -> None:
    save_fields(mailbox, stopped=stopped)


def forget_mail(player: Player) -> None:
    """For erasing, while they still have their address. A stop stays in force."""
    player.emails.all().delete()
    forget_address(player.club_id, player.email)
    player.links.all().delete()


def forget_address(club_id: int, address: str) -> None:
    """Delete the club's emails to an `Addressee`."""
    if address:
        Email.objects.filter(mailing__club=club_id, player=None, address__iexact=address).delete()
