"""Banners, link previews, the invitation and ready messages, for other features' pages."""

from django import template
from django.template import RequestContext
from django.utils.text import Truncator

from leagues.core.access import role_in, standings_link
from leagues.core.live import Context
from leagues.core.names import in_name_order
from leagues.core.night_details import Timetable, about
from leagues.core.tonight import long_day
from leagues.mail.services import can_send_mail, reachable
from leagues.models import Club, Competition, Match, Night, Stage
from leagues.models.mail import SUBJECT_LENGTH
from leagues.notices.forms import MessageForm
from leagues.notices.queries import everyone_in
from leagues.notices.ready_messages import ReadyMessage, called_off_in_words
from leagues.notices.report import report_of
from leagues.ratings.recap import Recap

register = template.Library()

_PREVIEW_LENGTH = 300


@register.simple_tag
def banners(competition: Competition) -> list[str]:
    timetable = _timetable(competition)
    return [*map(called_off_in_words, timetable.nights_off()), *timetable.notices]


@register.inclusion_tag("leagues/notices/_preview.html")
def link_preview(scope: Club | Competition, match: Match | None = None) -> Context:
    """A chat app keeps a preview for ever and shows it to all, so it has no key and no score."""
    usual = about(scope)
    parts = [usual.in_words]
    if isinstance(scope, Competition):
        timetable = _timetable(scope)
        coming = iter(timetable.for_everyone())
        night = timetable.on(match.night.date, match) if match else next(coming, None)
        if night and night.called_off:
            parts = [called_off_in_words(night)]
        elif night:
            parts = [long_day(night.date), night.in_words]
    words = " · ".join(filter(None, [*parts, *usual.description.splitlines()]))
    club = scope if isinstance(scope, Club) else scope.club
    return {"title": scope, "club": club, "words": Truncator(words).chars(_PREVIEW_LENGTH)}


@register.inclusion_tag("leagues/notices/_invitation.html")
def invitation(stage: Stage) -> Context:
    """A competition's front page until it is drawn. Everyone shares it, so it can hold no form."""
    competition = stage.competition
    entered = stage.places.filter(withdrawn_from=None).values_list("entry__name", flat=True)
    return {
        "competition": competition,
        "stage": stage,
        "about": about(competition),
        "nights": _timetable(competition).to_come(),
        "names": in_name_order(entered),
    }


@register.simple_tag(takes_context=True)
def night_report(context: RequestContext, night: Night, recap: Recap) -> ReadyMessage:
    return report_of(night, standings_link(context.request, night.competition), recap)


@register.inclusion_tag("leagues/notices/_ready_message.html", takes_context=True)
def ready_message(
    context: RequestContext,
    competition: Competition,
    subject: str = "",
    text: str = "",
    *,
    to_all: bool = True,
    key: str = "message",
    form: MessageForm | None = None,
) -> Context:
    """Text to copy, share or print. It must not be inside a form, or in a live fragment.

    If it is `to_all`, an organiser also gets everyone's addresses, and a button to email them.
    Each one on a page needs its own `key`.
    """
    initial = {"subject": Truncator(subject).chars(SUBJECT_LENGTH), "text": text}
    shown: Context = {"form": form or MessageForm(initial=initial, auto_id=f"{key}-%s"), "key": key}
    if not (to_all and role_in(competition.club, context.request)):
        return shown
    players = everyone_in(competition)
    emailed = reachable(competition.club, players)
    reached = {player.pk for player in emailed}
    return shown | {
        "competition": competition,
        "can_email": can_send_mail(),
        "emailed": len(emailed),
        "addresses": ", ".join(dict.fromkeys(player.email for player in emailed)),
        "numbers": ", ".join(dict.fromkeys(player.phone for player in players if player.phone)),
        "others": [player for player in players if player.pk not in reached],
    }


def _timetable(competition: Competition) -> Timetable:
    """One for all of a page's tags. Each request loads its competition afresh."""
    kept: Timetable = vars(competition).setdefault("shown_timetable", Timetable(competition))
    return kept
