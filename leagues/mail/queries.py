"""What became of a club's mail, for its organisers."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from django.db.models import Prefetch, QuerySet

from leagues.core.names import in_name_order
from leagues.mail.sending import clubs_at_their_limit
from leagues.models import Club, Competition, Email, Mailing

_MOST_SHOWN = 20
_OVER_THE_LIMIT = "The club has sent as much as it may in a day. These go as soon as they can."
# What needs the organiser comes first.
_ORDER = [Email.State.REFUSED, Email.State.WAITING, Email.State.DROPPED, Email.State.SENT]


class Outcome(NamedTuple):
    state: Email.State
    problem: str
    names: list[str]


def mailings_of(scope: Club | Competition) -> QuerySet[Mailing]:
    emails = Prefetch("emails", Email.objects.select_related("player"))
    return scope.mailings.select_related("club", "competition").prefetch_related(emails)


def recent_mailings(club: Club) -> list[tuple[Mailing, list[Outcome]]]:
    held_up = _OVER_THE_LIMIT if clubs_at_their_limit().filter(pk=club.pk).exists() else ""
    mailings = mailings_of(club)[:_MOST_SHOWN]
    return [(mailing, list(_outcomes(mailing, held_up))) for mailing in mailings]


def _outcomes(mailing: Mailing, held_up: str) -> Iterator[Outcome]:
    def outcome(email: Email) -> tuple[int, str]:
        problem = email.problem or (held_up if email.state == Email.State.WAITING else "")
        return _ORDER.index(Email.State(email.state)), problem

    for (place, problem), emails in groupby(sorted(mailing.emails.all(), key=outcome), outcome):
        yield Outcome(_ORDER[place], problem, in_name_order(map(str, emails)))
