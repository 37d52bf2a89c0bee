"""The bracket for everyone: in a page, in another site's frame, and as a file."""

from csp.decorators import csp_replace
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.http import content_disposition_header
from django.utils.safestring import SafeString
from django.views.decorators.clickjacking import xframe_options_exempt

from leagues.core.access import club_page
from leagues.core.names import in_name_order
from leagues.core.tonight import tonights_date
from leagues.knockouts.drawing.view import Bracket
from leagues.knockouts.exports.bracket_svg import bracket_drawing
from leagues.knockouts.exports.downloads import CONTENT_TYPES, export_bracket
from leagues.knockouts.queries.brackets import bracket_of
from leagues.knockouts.services.knockouts import knockout_of
from leagues.models import Competition, Stage
from pitchleague.plumbing.errors import error_response
from scoring.engine import Refusal
from scoring.polling import fragment, fragment_response


def bracket_html(stage: Stage, bracket: Bracket | None = None) -> SafeString:
    """It holds nothing personal, and needs leagues/bracket.css and leagues/bracket.js."""
    try:
        bracket = bracket or bracket_of(stage)
    except Refusal as refusal:
        return render_to_string("leagues/knockouts/_bracket.html", {"problem": refusal})
    context = {
        "stage": stage,
        "competition": stage.competition,
        "bracket": bracket,
        # ElementTree has escaped every name in it.
        "drawing": SafeString(bracket_drawing(bracket)),
        "entrants": [
            (bracket.names[each], each)
            for each in in_name_order(bracket.progress.seeded, bracket.names.__getitem__)
        ],
    }
    return render_to_string("leagues/knockouts/_bracket.html", context)


@xframe_options_exempt
@csp_replace({"frame-ancestors": ["*"]})
@club_page
def embed(request: HttpRequest, competition: Competition) -> HttpResponse:
    """Any site may frame this page, since it has nothing to press."""
    stage = knockout_of(competition)
    if stage is None:
        raise Http404
    version = competition.live_version, tonights_date(competition.club)
    live = (f"bracket {stage.pk}", version, lambda: bracket_html(stage))
    if "live" in request.GET:
        return fragment_response(request, *live)
    context = {"competition": competition, "live": fragment(*live)}
    return render(request, "leagues/knockouts/embed.html", context)


@club_page
def download(request: HttpRequest, competition: Competition, file_format: str) -> HttpResponse:
    paper, blank = request.GET.get("paper", "letter"), "blank" in request.GET
    try:
        return bracket_file(competition, file_format, paper=paper, blank=blank)
    except Refusal as refusal:
        return error_response(request, 404, "not_found", str(refusal))


def bracket_file(
    competition: Competition, file_format: str, *, paper: str, blank: bool
) -> HttpResponse:
    content = export_bracket(competition, file_format, paper=paper, blank=blank)
    name = f"{competition.slug}-bracket.{file_format}"
    disposition = content_disposition_header(as_attachment=file_format != "pdf", filename=name)
    headers = {"Content-Disposition": disposition}
    return HttpResponse(content, content_type=CONTENT_TYPES[file_format], headers=headers)
