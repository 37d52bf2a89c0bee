"""The organiser's page for the race."""

from django.http import HttpRequest, HttpResponse

from leagues.core.access import organiser_page
from leagues.core.views import actor, ask, done, submit
from leagues.models import Competition
from leagues.race.forms import RaceForm
from leagues.race.goal import can_be_foreseen, goal_of
from leagues.race.services import race_settings, set_race
from leagues.standings.queries import stage_with_table, standings_for

NOT_FORESEEN = (
    "For now, no chances are shown. They need a round robin's schedule, ranked by wins, league "
    "points, total points or difference, with no nights dropped, no games needed for a place, "
    "and no playoff places for the halves' winners."
)


@organiser_page
def manage(request: HttpRequest, competition: Competition) -> HttpResponse:
    stage, back = stage_with_table(competition, None), competition.url("manage-settings")
    form = RaceForm(request.POST or None, initial=race_settings(stage))
    if submit(form, lambda data: set_race(stage, by=actor(request), **data)):
        return done(request, back, "Saved.")
    is_foreseen = can_be_foreseen(stage, goal_of(stage, standings_for(stage)))
    detail = "" if is_foreseen else NOT_FORESEEN
    return ask(
        request,
        competition,
        "Playoff places and the race",
        detail,
        form=form,
        verb="Save",
        back=back,
    )
