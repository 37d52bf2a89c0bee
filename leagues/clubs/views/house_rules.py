"""A club's house rules: read by its players, written by its organisers."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from leagues.clubs.forms import NamedRulesForm
from leagues.clubs.services.house_rules import (
    add_house_rules,
    change_house_rules,
    delete_house_rules,
)
from leagues.core.access import club_page, organiser_page
from leagues.core.names import in_name_order
from leagues.core.views import actor, ask, confirmed, done, submit
from leagues.models import Club, Competition, Stage
from scoring.engine import PRESETS, Rules, resolve_rules
from scoring.engine.oddities import oddities
from scoring.views.referee import referee_for
from scoring.views.rules import preset_or_404


@club_page
def club_rules(request: HttpRequest, club: Club) -> HttpResponse:
    saved = [(each, resolve_rules(each.rules)) for each in in_name_order(club.house_rules.all())]
    stages = (
        Stage.objects.filter(competition__club=club, competition__archived=False)
        .select_related("competition")
        .order_by("-competition__created_at", "competition", "number")
    )
    context = {"club": club, "saved": saved, "stages": stages}
    return render(request, "leagues/clubs/rules/list.html", context)


@club_page
def sheet(request: HttpRequest, club: Club, house_rules: int) -> HttpResponse:
    saved = get_object_or_404(club.house_rules, pk=house_rules)
    edit, referee = (club.url(f"house-rules-{page}", saved.pk) for page in ("edit", "referee"))
    return _sheet(request, club, saved.name, resolve_rules(saved.rules), edit, referee)


@club_page
def stage_sheet(request: HttpRequest, competition: Competition, stage: int) -> HttpResponse:
    """The copy that a competition plays by, which its organisers may have changed."""
    found = get_object_or_404(competition.stages, number=stage)
    edit, referee = competition.url("stage-rules", stage), competition.url("stage-referee", stage)
    name = f"{competition.name}: {found.rules_name}"
    return _sheet(request, competition.club, name, found.rule_set, edit, referee)


@club_page
def saved_referee(request: HttpRequest, club: Club, house_rules: int) -> HttpResponse:
    saved = get_object_or_404(club.house_rules, pk=house_rules)
    rules, address = resolve_rules(saved.rules), club.url("house-rules", saved.pk)
    return referee_for(request, rules, rules_name=saved.name, rules_url=address)


@club_page
def stage_referee(request: HttpRequest, competition: Competition, stage: int) -> HttpResponse:
    found = get_object_or_404(competition.stages, number=stage)
    address = competition.url("stage-sheet", stage)
    return referee_for(request, found.rule_set, rules_name=found.rules_name, rules_url=address)


@organiser_page
def add(request: HttpRequest, club: Club) -> HttpResponse:
    """Asks first for a preset to start from, which then stays in the address."""
    if "preset" not in request.GET:
        context = {"club": club, "presets": PRESETS.values()}
        return render(request, "leagues/clubs/rules/start.html", context)
    preset, by = preset_or_404(request.GET["preset"]), actor(request)
    initial = {"name": f"House {preset.title}"}
    form = NamedRulesForm(request.POST or None, rules=preset.rules, initial=initial)
    if added := submit(
        form,
        lambda data: add_house_rules(club, data["name"], form.rules, preset=preset.key, by=by),
        field="name",
    ):
        message = "Saved. Choose these rules when you start a competition."
        return done(request, club.url("house-rules", added.result.pk), message)
    return render(request, "leagues/clubs/rules/edit.html", {"club": club, "form": form})


@organiser_page
def edit(request: HttpRequest, club: Club, house_rules: int) -> HttpResponse:
    saved, by = get_object_or_404(club.house_rules, pk=house_rules), actor(request)
    rules = resolve_rules(saved.rules)
    form = NamedRulesForm(request.POST or None, rules=rules, initial={"name": saved.name})
    if submit(
        form, lambda data: change_house_rules(saved, data["name"], form.rules, by=by), field="name"
    ):
        return done(request, club.url("house-rules", saved.pk), "Saved.")
    context = {"club": club, "form": form, "saved": saved}
    return render(request, "leagues/clubs/rules/edit.html", context)


@organiser_page
def delete(request: HttpRequest, club: Club, house_rules: int) -> HttpResponse:
    saved = get_object_or_404(club.house_rules, pk=house_rules)
    question, back = f"Delete “{saved.name}”?", club.url("house-rules", saved.pk)
    if confirmed(request, question):
        delete_house_rules(saved, by=actor(request))
        return done(request, club.url("club-rules"), f"Deleted “{saved.name}”.")
    detail = "Competitions and games that began with these rules keep them."
    return ask(request, club, question, detail, verb="Delete these rules", back=back, danger=True)


def _sheet(
    request: HttpRequest, club: Club, name: str, rules: Rules, edit_url: str, referee_url: str
) -> HttpResponse:
    context = {"club": club, "name": name, "rules": rules, "warnings": oddities(rules)}
    context |= {"edit_url": edit_url, "referee_url": referee_url}
    return render(request, "leagues/clubs/rules/sheet.html", context)
