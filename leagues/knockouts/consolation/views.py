"""The director's page for leaving pairs out of the consolation."""

from django.http import HttpRequest, HttpResponse

from leagues.core.access import organiser_page
from leagues.core.views import actor, done, render_page, submit
from leagues.knockouts.consolation.forms import LeftOutForm
from leagues.knockouts.consolation.services import set_left_out
from leagues.knockouts.queries import settings_of
from leagues.knockouts.views import knockout_or_404
from leagues.models import Competition, Stage


@organiser_page
def left_out(request: HttpRequest, competition: Competition) -> HttpResponse:
    main = knockout_or_404(competition)
    form = LeftOutForm(request.POST or None, main=main)
    back = competition.url("manage-bracket" if main.status == Stage.Status.PLANNED else "manage")
    if submit(form, lambda _: set_left_out(main, form.entries, by=actor(request))):
        return done(request, back, "Saved who plays in the consolation.")
    context = {"form": form, "chosen": settings_of(main).consolation, "back": back}
    return render_page(request, competition, "knockouts/left_out", **context)
