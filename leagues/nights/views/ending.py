"""Calling a night off, putting it back on, and finishing it."""

from datetime import date

from django import forms
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from leagues.competitions.services import nights
from leagues.competitions.services.stages import current_stage
from leagues.core.access import organiser_button, organiser_page
from leagues.core.night_details import scheduled
from leagues.core.tonight import long_day
from leagues.core.views import actor, ask, confirmed, done, submit
from leagues.matches.unanswered import unanswered_results
from leagues.models import Competition, Match
from leagues.models.nights import REASON_LENGTH


class CallOffForm(forms.Form):
    reason = forms.CharField(
        max_length=REASON_LENGTH,
        required=False,
        help_text="Such as Snow. Players see it.",
        widget=forms.TextInput({"autofocus": True}),
    )


@organiser_page
def call_off(request: HttpRequest, competition: Competition, night: date) -> HttpResponse:
    if (found := nights.night_to_describe(competition, night)) is None:
        raise Http404
    form, back = CallOffForm(request.POST or None), competition.url("manage-schedule")
    day, by = long_day(night), actor(request)
    if submit(form, lambda data: nights.call_off(found, by=by, **data)):
        message = competition.url("night-message", night)
        return done(request, message, f"{day} is off, and every page says so.")
    question = f"Call off {day}?"
    detail = "You then get a message to send to the players."
    if scheduled(competition).exists():
        detail = f"Its matches move to the next night, and later rounds move back. {detail}"
    return ask(request, competition, question, detail, form=form, verb="Call it off", back=back)


@organiser_button
def put_back_on(request: HttpRequest, competition: Competition, night: date) -> HttpResponse:
    nights.put_back_on(get_object_or_404(competition.nights, date=night), by=actor(request))
    message = f"{long_day(night)} is back on."
    if competition.nights.filter(date=night, matches__isnull=False).exists():
        return done(request, competition.url("night-message", night), message)
    if scheduled(competition).exists():
        message += " But no match has moved back to it. To use the date, press Move beside a round."
    return done(request, competition.url("manage-schedule"), message)


@organiser_page
def finish(request: HttpRequest, competition: Competition, night: date) -> HttpResponse:
    found = get_object_or_404(competition.nights, date=night)
    left = found.matches.exclude(status=Match.Status.FINISHED).count()
    waiting = f", with {left} match{'es' * (left > 1)} still to play" if left else ""
    question = f"Finish {long_day(night)}{waiting}?"
    back = f"{competition.url('manage')}?night={night}"
    if confirmed(request, question):
        nights.finish_night(found, by=actor(request))
        return done(request, back, "The night is over.")
    detail = (
        "Its rounds close, so only an organiser can change a result. "
        "To play on after all, open a round."
        if current_stage(competition).handler.has_draw
        else "Table cards stop opening its games. To play on after all, open the night again."
    )
    if count := unanswered_results(competition).filter(night=found).exclude(round=None).count():
        results = f"{count} results have" if count > 1 else "1 result has"
        detail = f"{results} not been confirmed, and can no longer be disputed. {detail}"
    return ask(request, competition, question, detail, verb="Finish the night", back=back)
