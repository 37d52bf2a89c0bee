"""What an email says, and the message that carries it."""

from collections.abc import Callable
from email.utils import formataddr, parseaddr
from typing import NamedTuple
from urllib.parse import urlsplit

from django.conf import settings
from django.core.mail import EmailMessage
from django.utils.module_loading import import_string

from leagues.core.names import tidy
from leagues.mail.links import personal_path
from leagues.models import Email, Mailbox
from leagues.models.mail import SUBJECT_LENGTH
from pitchleague.plumbing.links import command_link


class Wording(NamedTuple):
    subject: str
    text: str


# Called as an email is sent, with no lock held. None means that it is no longer needed.
Writer = Callable[[Email], Wording | None]


def wording_of(email: Email) -> Wording | None:
    mailing = email.mailing
    if not mailing.writer:
        return Wording(mailing.subject, mailing.text)
    writer: Writer = import_string(mailing.writer)
    return writer(email)


def message_for(email: Email, wording: Wording, mailbox: Mailbox) -> EmailMessage:
    """The links are added here, so that no wording can break them or leave them out."""
    club, stop = email.mailing.club, command_link(mailbox.get_absolute_url())
    parts = [wording.text.strip()]
    if email.player and not email.player.retired:
        link = command_link(personal_path(email.player))
        parts.append(f"{email.player}, this page is yours. Do not pass it on:\n{link}")
    parts.append(f"To stop all email from {club}:\n{stop}")
    sender = parseaddr(settings.DEFAULT_FROM_EMAIL)[1]
    # The same on every try, so that a mail program can drop a repeat.
    unique = f"{email.pk}.{email.mailing.created_at:%Y%m%d%H%M%S%f}"
    return EmailMessage(
        _header_text(wording.subject),
        "\n\n".join(parts) + "\n",
        sender,
        [email.address],
        headers={
            "From": formataddr((_header_text(club.name), sender)),
            "Message-ID": f"<{unique}@{urlsplit(stop).hostname}>",
            "List-Unsubscribe": f"<{stop}>",
            "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
            "Auto-Submitted": "auto-generated",
        },
    )


def _header_text(text: str) -> str:
    """One line, in which a mail program finds no "=?" to decode."""
    return tidy(text)[:SUBJECT_LENGTH].replace("=?", "= ?")
