"""Saying when and where each night is, with a notice for the players."""

from datetime import date

from django import forms
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect

from leagues.competitions.services.nights import describe_night, night_to_describe
from leagues.core.access import organiser_page
from leagues.core.fields import DayField, TimeAndPlaceForm
from leagues.core.night_details import Timetable, about, scheduled
from leagues.core.tonight import long_day, unplayed_nights
from leagues.core.views import actor, ask, done, render_page, submit
from leagues.models import Competition
from leagues.models.nights import NOTICE_LENGTH


class OtherNightForm(forms.Form):
    day = DayField(label="Another night")


class NightDetailsForm(TimeAndPlaceForm):
    notice = forms.CharField(
        max_length=NOTICE_LENGTH, required=False, widget=forms.Textarea({"rows": 3})
    )


@organiser_page
def nights(request: HttpRequest, competition: Competition) -> HttpResponse:
    form = None if scheduled(competition).exists() else OtherNightForm(request.GET or None)
    if form and form.is_valid():
        return redirect(competition.url("night-details", form.cleaned_data["day"]))
    unplayed = set(unplayed_nights(competition).values_list("date", flat=True))
    shown = {"nights": Timetable(competition).from_tonight(), "unplayed": unplayed, "form": form}
    return render_page(request, competition, "nights/details", **shown)


@organiser_page
def details(request: HttpRequest, competition: Competition, night: date) -> HttpResponse:
    if (found := night_to_describe(competition, night)) is None:
        raise Http404
    # A new date starts with the usual time and place, so that saving it announces it.
    usual = {} if found.pk else about(competition)._asdict()
    form = NightDetailsForm(request.POST or None, initial=vars(found) | usual)
    back, by = competition.url("manage-nights"), actor(request)
    if "desk" in request.GET:
        back = f"{competition.url('manage')}?night={night}"
    if submit(form, lambda data: describe_night(competition, night, by=by, **data)):
        return done(request, back, "Saved.")
    detail = (
        "Players see these on the schedule, on My night and in their calendars. "
        "The notice is also on the TV. Leave the time or the place empty for the usual one."
    )
    day = long_day(night)
    return ask(request, competition, day, detail, form=form, verb="Save", back=back)
