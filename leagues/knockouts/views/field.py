"""Who plays in a tournament: check-in, partners, pools and seeds."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from leagues.competitions.services.attendance import to_be_drawn
from leagues.core.access import organiser_button, organiser_page
from leagues.core.rosters import read_players
from leagues.core.tonight import tonights_date
from leagues.core.views import actor, ask, refusals_on
from leagues.knockouts.forms import PartnersForm, PoolsForm, SeedsForm, StartForm
from leagues.knockouts.queries.field import ORDERS, candidates, earlier_stage, field_of, in_order
from leagues.knockouts.services import knockouts, qualifying
from leagues.knockouts.views.preparing import back_to_desk, knockout_or_404
from leagues.models import Competition, Stage
from scoring.engine import Refusal

USUAL_POOL = 4


@organiser_button
def check_in(request: HttpRequest, competition: Competition) -> HttpResponse:
    ticked = set(request.POST.getlist("here"))
    entries = {str(entry.number): entry for entry in competition.entries.all()}
    if "shown_here" in request.POST:
        # Only the ticks that were changed count, so that two people can work the door.
        shown, stage = set(request.POST["shown_here"].split()), knockout_or_404(competition)
        drawn = set(to_be_drawn(earlier_stage(stage) or stage, tonights_date(competition.club)))
        now = {number for number, entry in entries.items() if entry.pk in drawn}
        ticked = (now | (ticked - shown)) - (shown - ticked)
    here = [entry for number, entry in entries.items() if number in ticked]
    qualifying.take_register(competition, here, by=actor(request))
    return back_to_desk(competition)


@organiser_page
def partners(request: HttpRequest, competition: Competition) -> HttpResponse:
    form = PartnersForm(request.POST or None)
    if form.is_valid():
        with refusals_on(form):
            names = [str(roster) for roster in read_players(form.cleaned_data["names"])]
            entries = qualifying.draw_partners(competition, names, by=actor(request))
            messages.success(request, f"Drew partners for {2 * len(entries)} players.")
            return back_to_desk(competition)
    back = reverse("manage-bracket", args=competition.address)
    return ask(request, competition, "Draw partners blind", form=form, verb="Draw", back=back)


@organiser_page
def pools(request: HttpRequest, competition: Competition) -> HttpResponse:
    stage, today = competition.stages.earliest("number"), tonights_date(competition.club)
    if not stage.handler.has_schedule:
        raise Refusal(f"{stage} is not a round robin, so it has no pools.")
    here = competition.entries.in_bulk(to_be_drawn(stage, today))
    usual = {"pools": max(round(len(here) / USUAL_POOL), 1), "order": "random"}
    form = PoolsForm(usual | (request.POST or request.GET).dict())
    context = {"competition": competition, "form": form, "count": len(here)}
    if form.is_valid():
        count = form.cleaned_data["pools"]
        if request.method == "POST":  # A refusal goes back to the preview, which is dealt afresh.
            previewed, day = StartForm(request.POST).answers()
            qualifying.start_pools(stage, previewed, count, day=day, by=actor(request))
            return redirect("manage", *competition.address)
        with refusals_on(form):
            seeded = in_order(list(here.values()), form.cleaned_data["order"])
            context["pools"] = qualifying.deal_pools(seeded, count).items()
            context["start_form"] = StartForm(initial={"previewed": seeded, "day": today})
    return render(request, "leagues/knockouts/pools.html", context)


@organiser_page
def seeds(request: HttpRequest, competition: Competition) -> HttpResponse:
    stage = knockout_or_404(competition)
    seeded = field_of(stage)
    others = [entry for entry in candidates(stage) if entry not in seeded]
    if stage.status == Stage.Status.PLANNED and stage.number == 1:
        others = []  # Check-in decides who plays.
    form = SeedsForm(request.POST or None, seeded=seeded, others=others)
    if form.is_valid():
        with refusals_on(form):
            knockouts.set_seeds(stage, form.entries, by=actor(request))
            return back_to_desk(competition)
    context = {"competition": competition, "stage": stage, "form": form}
    return render(request, "leagues/knockouts/seeds.html", context)


@organiser_button
def reorder(request: HttpRequest, competition: Competition) -> HttpResponse:
    stage, how = knockout_or_404(competition), request.POST.get("order")
    if stage.status != Stage.Status.PLANNED:
        raise Refusal("The bracket has started, so change its seeds by hand.")
    if how == "standings":
        knockouts.seed_from_standings(stage, by=actor(request))
    elif how in ORDERS:
        knockouts.set_seeds(stage, in_order(field_of(stage), how), by=actor(request))
    else:
        raise Refusal("Choose how to seed them.")
    return back_to_desk(competition)
