"""The Messages tab, its ready messages, and the forms that say when and where."""

from datetime import date, timedelta

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header

from leagues.competitions.services.nights import can_call_off, night_to_describe
from leagues.core.access import club_page, organiser_button, organiser_page, standings_link
from leagues.core.fields import TimeAndPlaceForm
from leagues.core.night_details import About, Timetable, about, current_notices, when_and_where
from leagues.core.tonight import tonights_date
from leagues.core.views import actor, ask, done, render_page, submit
from leagues.matches.queries import listed_match
from leagues.models import Club, Competition, Match
from leagues.notices import services
from leagues.notices.forms import AboutForm, MessageForm, NoticeForm
from leagues.notices.ready_messages import night_message, notice_message
from leagues.notices.report import report_of
from leagues.ratings.recap import nights_played
from scoring.engine.wording import counted

_REPORTS_LISTED = 3


@organiser_page
def messages(request: HttpRequest, competition: Competition) -> HttpResponse:
    tonight, timetable = tonights_date(competition.club), Timetable(competition)
    form = NoticeForm(request.POST or None, initial={"ends_on": tonight + timedelta(weeks=1)})
    by = actor(request)
    if posted := submit(form, lambda data: services.post_notice(competition, by=by, **data)):
        address = competition.url("notice-message", posted.result.pk)
        return done(request, address, "The notice is on every page, and on the TV.")
    coming = (night for night in timetable.for_everyone() if not night.called_off)
    night = next(coming, timetable.on(tonight))
    return render_page(
        request,
        competition,
        "notices/messages",
        form=form,
        night=night if night_to_describe(competition, night.date) else None,
        can_call_off=can_call_off(competition, night.date),
        nights_off=timetable.nights_off(),
        notices=current_notices(competition),
        reports=nights_played(competition)[:_REPORTS_LISTED],
    )


@organiser_page
def about_a_night(request: HttpRequest, competition: Competition, night: date) -> HttpResponse:
    if night_to_describe(competition, night) is None:
        raise Http404
    message = night_message(competition, night, standings_link(request, competition))
    return render_page(request, competition, "notices/message", message=message)


@organiser_page
def about_a_notice(request: HttpRequest, competition: Competition, notice: int) -> HttpResponse:
    found = get_object_or_404(competition.notices, pk=notice)
    message = notice_message(found, standings_link(request, competition))
    return render_page(request, competition, "notices/message", message=message)


@organiser_button
def take_down(request: HttpRequest, competition: Competition, notice: int) -> HttpResponse:
    found = get_object_or_404(competition.notices, pk=notice)
    services.take_down(found, by=actor(request))
    return done(request, competition.url("manage-messages"), f"Took down “{found}”")


@organiser_page
def write(request: HttpRequest, competition: Competition) -> HttpResponse:
    """An empty message, and where every ready message is posted to be emailed."""
    form = MessageForm(request.POST or None, initial={"subject": competition.name})
    by = actor(request)
    if sent := submit(form, lambda data: services.email_everyone(competition, by=by, **data)):
        words = f"It is being sent to {counted(sent.result, 'player')}."
        return done(request, competition.club.url("club-mail"), words)
    return render_page(request, competition, "notices/message", form=form)


@club_page
def printed_report(request: HttpRequest, competition: Competition, night: date) -> HttpResponse:
    return report_response(request, competition, night)


def report_response(request: HttpRequest, competition: Competition, night: date) -> HttpResponse:
    from leagues.notices.report_pdf import report_pdf  # ReportLab loads only when needed.

    found = get_object_or_404(competition.nights, date=night)
    pdf = report_pdf(report_of(found, standings_link(request, competition)), competition.club.name)
    name = content_disposition_header(False, f"{competition.slug}-{night}.pdf") or ""
    return HttpResponse(pdf, content_type="application/pdf", headers={"Content-Disposition": name})


@organiser_page
def edit_about(request: HttpRequest, scope: Club | Competition) -> HttpResponse:
    form = AboutForm(request.POST or None, initial=services.own_about(scope)._asdict())
    back = scope.url("club-settings" if isinstance(scope, Club) else "manage-settings")
    if submit(form, lambda data: services.describe(scope, About(**data), by=actor(request))):
        return done(request, back, "Saved.")
    detail = "The usual time and place, which a competition, a night or a match can change."
    if isinstance(scope, Competition):
        usual = about(scope.club).in_words
        detail = "The usual time and place, which a night or a match can change. What you leave "
        detail += "empty is the club’s" + (f" ({usual})." if usual else ".")
    return ask(request, scope, f"About {scope}", detail, form=form, verb="Save", back=back)


@organiser_page
def edit_match(
    request: HttpRequest, competition: Competition, stage: int, match: int
) -> HttpResponse:
    matches = Match.objects.filter(stage__competition=competition, stage__number=stage)
    found = get_object_or_404(matches, number=match)
    back = competition.url("manage-match", stage, match)
    saved = {"starts_at": found.own_starts_at, "place": found.own_place}
    form = TimeAndPlaceForm(request.POST or None, initial=saved)
    if submit(form, lambda data: services.describe_match(found, by=actor(request), **data)):
        return done(request, back, "Saved.")
    usual = when_and_where(competition, found.night.date).in_words
    detail = "What you leave empty is the night’s" + (f" ({usual})." if usual else ".")
    question = f"When and where is {listed_match(found).versus}?"
    return ask(request, competition, question, detail, form=form, verb="Save", back=back)
