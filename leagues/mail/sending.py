"""Sends the mail that is waiting, with no transaction open while the mail server is spoken to.

The whole site has one email in flight at a time, so a sender that is killed repeats at most one.
"""

import logging
import time
from contextlib import suppress
from datetime import timedelta
from smtplib import SMTPDataError, SMTPRecipientsRefused, SMTPSenderRefused

from django.conf import settings
from django.core.mail import EmailMessage, get_connection
from django.core.mail.backends.base import BaseEmailBackend
from django.db import IntegrityError, transaction
from django.db.models import Count, F, Q, QuerySet
from django.utils import timezone
from django.utils.encoding import force_str

from leagues.core.background import queue_after_commit
from leagues.core.names import tidy
from leagues.mail.services import SEND_TASK, can_send_mail, mailbox_of
from leagues.mail.wording import message_for, wording_of
from leagues.models import Club, Email, Mailing
from leagues.models.mail import PROBLEM_LENGTH

logger = logging.getLogger(__name__)

State = Email.State

# A sender then lets other tasks run, since a laptop has one thread for all of them.
TURN_SECONDS = 3
# Longer than the five commands of one email can take, at EMAIL_TIMEOUT each.
IN_FLIGHT = timedelta(seconds=60)
RETRY = timedelta(minutes=5)
MOST_TRIES = 6
LIMITED_A_DAY = 5
GIVEN_UP = timedelta(days=3)
KEPT = timedelta(days=90)


def send_waiting() -> None:
    if not _is_work_due():
        return
    Email.objects.filter(in_flight=True, due_at__lte=timezone.now()).update(in_flight=False)
    server = get_connection()
    try:
        server.open()
    except (OSError, UnicodeError) as error:
        _pause_all("The mail server could not be reached, or refused the password.", error)
    else:
        ends = time.monotonic() + TURN_SECONDS
        while (email := _claim()) and _send(email, server) and time.monotonic() < ends:
            pass
    finally:
        with suppress(OSError):
            server.close()
    _queue_if_due()


def sweep_mail() -> None:
    """Each step reads first, so that an idle site never takes SQLite's write lock."""
    now = timezone.now()
    given_up = {
        "It was still waiting in a backup.": _waiting().filter(due_at=None),
        "It waited for three days.": _waiting().filter(mailing__created_at__lt=now - GIVEN_UP),
    }
    for problem, emails in given_up.items():
        if emails.exists():
            emails.update(state=State.DROPPED, problem=problem, in_flight=False)
    finished = _mailings().exclude(text="").exclude(emails__state=State.WAITING)
    if finished.exists():
        finished.update(text="")
    if (old := _mailings().filter(created_at__lt=now - KEPT)).exists():
        old.delete()
    _queue_if_due()


def clubs_at_their_limit() -> QuerySet[Club]:
    """One of several stops when it has sent as many as the site has left, so at half or less."""
    sent = dict(_sent_in_the_last_day().values_list("mailing__club").annotate(Count("pk")))
    if (left := settings.EMAIL_DAILY_LIMIT - sum(sent.values())) <= 0:
        return Club.objects.all()
    heavy = [club for club, count in sent.items() if count >= left]
    return Club.objects.filter(pk__in=heavy if heavy and Club.objects.count() > 1 else [])


def _sent_in_the_last_day() -> QuerySet[Email]:
    """Not those that came in a backup."""
    return Email.objects.filter(sent_at__gt=timezone.now() - timedelta(days=1)).exclude(due_at=None)


def _mailings() -> QuerySet[Mailing]:
    return Mailing.objects.filter(club__hidden_at=None)


def _waiting() -> QuerySet[Email]:
    return Email.objects.filter(state=State.WAITING, mailing__in=_mailings())


def _due() -> QuerySet[Email]:
    due = _waiting().filter(due_at__lte=(now := timezone.now()))
    fresh = due.filter(mailing__created_at__gte=now - GIVEN_UP)
    return fresh.exclude(mailing__club__in=clubs_at_their_limit())


def _is_work_due() -> bool:
    busy = Email.objects.filter(in_flight=True, due_at__gt=timezone.now())
    return can_send_mail() and _due().exists() and not busy.exists()


def _queue_if_due() -> None:
    if _is_work_due():
        queue_after_commit(SEND_TASK)


def _claim() -> Email | None:
    """None if nothing is due, or another sender is at work."""
    next_due, now = _due().values_list("pk", flat=True).first(), timezone.now()
    if next_due is None:
        return None
    try:
        with transaction.atomic():
            row = _waiting().filter(pk=next_due, due_at__lte=now)
            if not row.update(in_flight=True, due_at=now + IN_FLIGHT, tries=F("tries") + 1):
                return None
    except IntegrityError:
        return None
    related = ("player", "mailing__club", "mailing__competition__club")
    return Email.objects.select_related(*related).filter(pk=next_due).first()


def _send(email: Email, server: BaseEmailBackend) -> bool:
    """Returns whether the connection can be used again."""
    try:
        message = _prepare(email)
    except Exception:  # One writer's fault must not hold up everybody's mail.
        logger.exception("Email %s could not be written", email.pk)
        _try_later(email, "It could not be written.")
        return True
    if isinstance(message, str):
        _record(email, state=State.DROPPED, problem=message)
        return True
    try:
        server.send_messages([message])
    except (OSError, ValueError) as error:
        _record_failure(email, error)
        return False
    _record(email, state=State.SENT, problem="", sent_at=timezone.now())
    return True


def _prepare(email: Email) -> EmailMessage | str:
    """The message, or why none is sent."""
    if email.player:
        email.address = email.player.email
    if email.tries > MOST_TRIES:
        return "Sending it was cut short too many times."
    if not email.address:
        return "They no longer have an address."
    if (mailbox := mailbox_of(email.mailing.club, email.address)).stopped:
        return "They have stopped the club’s email."
    if email.mailing.limited and _limited_today(email.address) >= LIMITED_A_DAY:
        return "That address has had too many emails today."
    wording = wording_of(email)
    return message_for(email, wording, mailbox) if wording else "It was no longer needed."


def _limited_today(address: str) -> int:
    """From any club. "ann+1@" and "ann+2@" both reach "ann@"."""
    local, _, domain = address.rpartition("@")
    local = local.partition("+")[0]
    same = Q(address__iexact=f"{local}@{domain}")
    same |= Q(address__istartswith=f"{local}+", address__iendswith=f"@{domain}")
    return _sent_in_the_last_day().filter(same, mailing__limited=True).count()


def _record_failure(email: Email, error: OSError | ValueError) -> None:
    answer: bytes | str
    code, answer = 400, "The connection to the mail server was lost."
    if isinstance(error, SMTPRecipientsRefused):
        [(code, answer)] = error.recipients.values()
    elif isinstance(error, SMTPDataError | SMTPSenderRefused):
        code, answer = error.smtp_code, error.smtp_error
    elif not isinstance(error, OSError):
        code, answer = 500, "That address cannot be written to."
    said = tidy(force_str(answer, errors="replace").replace(email.address, "the address"))
    # 5.4.5 is how Gmail says that the day's allowance is used up.
    if isinstance(error, SMTPSenderRefused) or said.startswith("5.4.5"):
        _record(email, due_at=timezone.now(), tries=email.tries - 1)
        _pause_all("The mail server is taking no mail from this site.", error)
    elif code >= 500:
        _record(email, state=State.REFUSED, problem=said[:PROBLEM_LENGTH])
    else:
        _try_later(email, said[:PROBLEM_LENGTH])


def _try_later(email: Email, problem: str) -> None:
    state = State.WAITING if email.tries < MOST_TRIES else State.DROPPED
    due_at = timezone.now() + RETRY * 2 ** (email.tries - 1)
    _record(email, state=state, problem=problem, due_at=due_at)


def _pause_all(problem: str, error: Exception) -> None:
    logger.error("%s Check EMAIL_URL and EMAIL_FROM: %r", problem, error)
    now = timezone.now()
    _waiting().filter(due_at__lte=now).update(due_at=now + RETRY, in_flight=False, problem=problem)


def _record(email: Email, **values: object) -> None:
    """The row may have been deleted since it was claimed."""
    Email.objects.filter(pk=email.pk).update(in_flight=False, address=email.address, **values)
