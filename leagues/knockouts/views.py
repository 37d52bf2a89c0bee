"""The bracket for everyone, and the director's pages for getting it ready."""

from collections.abc import Callable
from operator import itemgetter

from csp.decorators import csp_replace
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.utils.http import content_disposition_header
from django.utils.safestring import SafeString
from django.views.decorators.clickjacking import xframe_options_exempt

from leagues.competitions.queries import first_untouched_round
from leagues.competitions.services.attendance import active_entries, ticks, to_be_drawn
from leagues.core.access import club_page, feed_link, organiser_button, organiser_page
from leagues.core.day import pools_for
from leagues.core.live import hands_version
from leagues.core.names import in_name_order
from leagues.core.tonight import tonights_date
from leagues.core.views import actor, ask, done, render_page, submit
from leagues.knockouts import queries, services
from leagues.knockouts.consolation.queries import why_not, with_consolation
from leagues.knockouts.drawing.boxes import Bracket
from leagues.knockouts.exports.bracket_svg import bracket_drawing
from leagues.knockouts.exports.downloads import CONTENT_TYPES, export_bracket
from leagues.knockouts.forms import KnockoutForm, PartnersForm, PoolsForm, SeedsForm, StartForm
from leagues.matches.table_queue import needs_table_count
from leagues.models import Competition, Match, Stage
from pitchleague.plumbing.errors import error_response
from scoring.engine import Refusal
from scoring.polling import fragment, fragment_response


def bracket_html(stage: Stage, bracket: Bracket | None = None) -> SafeString:
    """It holds nothing personal, and needs leagues/bracket.css and leagues/bracket.js."""
    try:
        bracket = with_consolation(stage, bracket or queries.bracket_of(stage))
    except Refusal as refusal:
        return render_to_string("leagues/knockouts/_bracket.html", {"problem": refusal})
    entrants = {e: part.names[e] for part in bracket.parts for e in part.progress.seeded}
    context = {
        "stage": stage,
        "competition": stage.competition,
        "bracket": bracket,
        # ElementTree has escaped every name.
        "parts": [(part, SafeString(bracket_drawing(part))) for part in bracket.parts],
        "entrants": in_name_order(entrants.items(), itemgetter(1)),
    }
    return render_to_string("leagues/knockouts/_bracket.html", context)


@xframe_options_exempt
@csp_replace({"frame-ancestors": ["*"]})
@club_page
def embed(request: HttpRequest, competition: Competition) -> HttpResponse:
    """Any site may frame this page, since it has no forms."""
    live = _live_bracket(knockout_or_404(competition))
    if "live" in request.GET:
        return fragment_response(request, *live)
    return render_page(request, competition, "knockouts/embed", live=fragment(*live))


def _live_bracket(stage: Stage) -> tuple[str, object, Callable[[], str]]:
    version = hands_version(stage.competition), tonights_date(stage.competition.club)
    return f"bracket {stage.pk}", version, lambda: bracket_html(stage)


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


@organiser_page
def manage(request: HttpRequest, competition: Competition) -> HttpResponse:
    """The bracket's format and seeds. Check-in, tables and scores are on the desk."""
    stage = queries.knockout_of(competition)
    if stage is None:
        possible = queries.can_have_playoffs(competition)
        return render_page(request, competition, "knockouts/no_knockout", possible=possible)
    if stage.status == Stage.Status.PLANNED:
        return preview(request, stage)
    link = feed_link(request, competition.club, competition.url("embed-bracket"))
    context = {"stage": stage, "live": fragment(*_live_bracket(stage)), "embed_link": link}
    return render_page(request, competition, "knockouts/started", **context)


def preview(request: HttpRequest, stage: Stage, form: KnockoutForm | None = None) -> HttpResponse:
    """The Bracket page until the start."""
    competition, earlier = stage.competition, queries.earlier_stage(stage)
    field = queries.field_of(stage)
    bracket = with_consolation(stage, queries.bracket_of(stage)) if len(field) > 1 else None
    context: dict[str, object] = {
        "stage": stage,
        "earlier": earlier,
        "entered": len(queries.candidates(stage)),
        "field": field,
        "form": form or KnockoutForm(None, stage=stage),
        "start_form": StartForm.of(stage, field),
        "extent": bracket and queries.extent_of(stage, bracket),
        "picture": bracket_html(stage, bracket),
        "has_consolation": bracket and bracket.consolation,
        "consolation_problem": bracket and why_not(stage, bracket),
    }
    if earlier:
        here = ticks(competition, tonights_date(competition.club))
        context |= {
            "away": [entry for entry in field if here.get(entry.pk) is False],
            "earlier_comes_first": earlier.status == Stage.Status.PLANNED,
            "unplayed": earlier.matches.exclude(status=Match.Status.FINISHED).count(),
            "qualifiers": queries.qualifiers_of(stage),
            "may_deal_again": earlier.handler.deals_pools() and first_untouched_round(earlier) == 1,
            "from_standings": not stage.places.exists(),
        }
    return render_page(request, competition, "knockouts/preview", **context)


@organiser_page
def settings(request: HttpRequest, competition: Competition) -> HttpResponse:
    stage = knockout_or_404(competition)
    form = KnockoutForm(request.POST or None, stage=stage)
    if submit(form, lambda _: services.set_knockout(stage, **form.choices, by=actor(request))):
        return done(request, competition.url("manage-bracket"), "Saved the format.")
    if form.is_bound:
        stage.refresh_from_db()  # A refused change was made to this instance too.
    if stage.status == Stage.Status.PLANNED:
        return preview(request, stage, form)
    return render_page(request, competition, "knockouts/settings", stage=stage, form=form)


@organiser_button
def start(request: HttpRequest, competition: Competition) -> HttpResponse:
    stage = knockout_or_404(competition)
    previewed, day = StartForm(request.POST).answers()
    services.start_bracket(stage, day=day, previewed=previewed, by=actor(request))
    message = "The bracket has started. Each table’s card opens its match."
    return done(request, competition.url("manage"), message)


@organiser_button
def playoffs(request: HttpRequest, competition: Competition) -> HttpResponse:
    if "remove" in request.POST:
        services.remove_playoffs(knockout_or_404(competition), by=actor(request))
    else:
        services.add_playoffs(competition, by=actor(request))
    return _back_to_bracket(competition)


def knockout_or_404(competition: Competition) -> Stage:
    stage = queries.knockout_of(competition)
    if stage is None:
        raise Http404
    return stage


def _back_to_bracket(competition: Competition) -> HttpResponse:
    return redirect(competition.url("manage-bracket"))


@organiser_page
def partners(request: HttpRequest, competition: Competition) -> HttpResponse:
    form, back = PartnersForm(request.POST or None), competition.url("manage")
    if drawn := submit(
        form, lambda data: services.draw_partners(competition, **data, by=actor(request))
    ):
        return done(request, back, f"Drew partners for {2 * len(drawn.result)} players.")
    return ask(request, competition, "Draw partners blind", form=form, verb="Draw", back=back)


@organiser_page
def pools(request: HttpRequest, competition: Competition) -> HttpResponse:
    stage, today = competition.stages.earliest("number"), tonights_date(competition.club)
    if not stage.handler.has_schedule:
        raise Refusal(f"{stage} is not a round robin, so it has no pools.")
    if needs_table_count(stage):
        return redirect(f"{competition.url('table-count')}?then=deal-pools")
    here = competition.entries.in_bulk(to_be_drawn(stage, today))
    usual = {"pools": pools_for(stage, len(here)), "order": "random"}
    form = PoolsForm(usual | (request.POST or request.GET).dict())
    if request.method == "POST" and form.is_valid():
        # A refusal goes back to the preview, which is dealt afresh.
        (previewed, day), count = StartForm(request.POST).answers(), form.cleaned_data["pools"]
        services.start_pools(stage, previewed, count, day=day, by=actor(request))
        return redirect(competition.url("manage"))
    context: dict[str, object] = {"form": form, "count": len(here)}
    context["entered"] = len(active_entries(stage))
    entries = list(here.values())
    seeded = queries.in_order(entries, form.cleaned_data["order"]) if form.is_valid() else []
    if dealt := submit(form, lambda data: services.deal_pools(seeded, data["pools"])):
        context["pools"] = dealt.result.items()
        context["start_form"] = StartForm.of(stage, seeded)
    return render_page(request, competition, "knockouts/pools", **context)


@organiser_page
def seeds(request: HttpRequest, competition: Competition) -> HttpResponse:
    stage = knockout_or_404(competition)
    seeded = queries.field_of(stage)
    others = [entry for entry in queries.candidates(stage) if entry not in seeded]
    if stage.status == Stage.Status.PLANNED and stage.number == 1:
        others = []  # Check-in decides who plays.
    form = SeedsForm(request.POST or None, seeded=seeded, others=others)
    if submit(form, lambda _: services.set_seeds(stage, form.entries, by=actor(request))):
        return _back_to_bracket(competition)
    return render_page(request, competition, "knockouts/seeds", stage=stage, form=form)


@organiser_button
def reorder(request: HttpRequest, competition: Competition) -> HttpResponse:
    stage, how = knockout_or_404(competition), request.POST.get("order", "")
    services.order_seeds(stage, how, by=actor(request))
    return _back_to_bracket(competition)
