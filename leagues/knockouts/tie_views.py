"""The director's page for a tie for the last place in a bracket."""

from django.http import HttpRequest, HttpResponse

from leagues.core.access import organiser_page
from leagues.core.views import actor, done, render_page, submit
from leagues.knockouts import services
from leagues.knockouts.qualifying import NO_LONGER_THE_TIE
from leagues.knockouts.queries import qualifiers_of
from leagues.knockouts.tie_forms import CutTieForm
from leagues.knockouts.views import knockout_or_404
from leagues.models import Competition
from scoring.engine import Refusal


@organiser_page
def decide_cut(request: HttpRequest, competition: Competition) -> HttpResponse:
    stage = knockout_or_404(competition)
    found = qualifiers_of(stage)
    forms = [CutTieForm(request.POST, found, tie) for tie in found.ties] if found else []
    posted = next((form for form in forms if form.is_bound), None)
    if request.method == "POST" and posted is None:
        raise Refusal(NO_LONGER_THE_TIE)
    by = actor(request)
    if posted and submit(
        posted, lambda data: services.decide_cut(stage, posted.level, **data, by=by)
    ):
        return done(request, competition.url("manage-bracket"), "The tie is decided.")
    return render_page(request, competition, "knockouts/cut_ties", stage=stage, forms=forms)
