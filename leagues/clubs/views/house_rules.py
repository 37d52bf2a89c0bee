"""A club's house rules: read by its players, written by its organisers."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from leagues.clubs.services.house_rules import (
    add_house_rules,
    change_house_rules,
    delete_house_rules,
)
from leagues.core.access import club_page, organiser_page
from leagues.core.confirm import actor, ask
from leagues.limits import NAME_LENGTH
from leagues.models import Club, Competition, HouseRules, Stage
from pitchleague.plumbing.edit_forms import EditForm
from scoring.engine import PRESETS, Refusal, Rules, resolve_rules
from scoring.engine.oddities import oddities
from scoring.rules_form import HouseRulesForm
from scoring.views.referee import referee_for
from scoring.views.rules import preset_or_404


class NamedRulesForm(EditForm, HouseRulesForm):
    name = forms.CharField(label="Name of these rules", max_length=NAME_LENGTH)


@require_safe
@club_page
def club_rules(request: HttpRequest, club: Club) -> HttpResponse:
    saved = [(each, resolve_rules(each.rules)) for each in club.house_rules.all()]
    stages = (
        Stage.objects.filter(competition__club=club, competition__archived=False)
        .select_related("competition")
        .order_by("-competition__created_at", "competition", "number")
    )
    context = {"club": club, "saved": saved, "stages": stages}
    return render(request, "leagues/clubs/rules/list.html", context)


@require_safe
@club_page
def sheet(request: HttpRequest, club: Club, house_rules: int) -> HttpResponse:
    saved = get_object_or_404(club.house_rules, pk=house_rules)
    rules = resolve_rules(saved.rules)
    addresses = {
        "edit_url": reverse("house-rules-edit", args=[club.slug, saved.pk]),
        "referee_url": reverse("house-rules-referee", args=[club.slug, saved.pk]),
    }
    return _sheet(request, club, saved.name, rules, addresses)


@require_safe
@club_page
def stage_sheet(request: HttpRequest, competition: Competition, stage: int) -> HttpResponse:
    """The copy that a competition plays by, which its organisers may have changed."""
    found = get_object_or_404(competition.stages, number=stage)
    addresses = {
        "edit_url": reverse("stage-rules", args=[*competition.address, stage]),
        "referee_url": reverse("stage-referee", args=[*competition.address, stage]),
    }
    name = f"{competition.name}: {found.rules_name}"
    return _sheet(request, competition.club, name, found.rule_set, addresses)


@require_safe
@club_page
def stage_referee(request: HttpRequest, competition: Competition, stage: int) -> HttpResponse:
    found = get_object_or_404(competition.stages, number=stage)
    address = reverse("stage-sheet", args=[*competition.address, stage])
    return referee_for(request, found.rule_set, rules_name=found.rules_name, rules_url=address)


@require_safe
@club_page
def saved_referee(request: HttpRequest, club: Club, house_rules: int) -> HttpResponse:
    saved = get_object_or_404(club.house_rules, pk=house_rules)
    rules = resolve_rules(saved.rules)
    return referee_for(request, rules, rules_name=saved.name, rules_url=_address(saved))


@organiser_page
def add(request: HttpRequest, club: Club) -> HttpResponse:
    """Asks first for a preset to start from, which then stays in the address."""
    if "preset" not in request.GET:
        context = {"club": club, "presets": PRESETS.values()}
        return render(request, "leagues/clubs/rules/start.html", context)
    preset = preset_or_404(request.GET["preset"])
    name = f"House {preset.title}"
    form = NamedRulesForm(request.POST or None, rules=preset.rules, initial={"name": name})
    if form.is_valid():
        name, by = form.cleaned_data["name"], actor(request)
        try:
            saved = add_house_rules(club, name, form.rules, preset=preset.key, by=by)
        except Refusal as refusal:
            form.add_error("name", refusal.message)
        else:
            messages.success(request, "Saved. Choose these rules when you start a competition.")
            return redirect(_address(saved))
    return render(request, "leagues/clubs/rules/edit.html", {"club": club, "form": form})


@organiser_page
def edit(request: HttpRequest, club: Club, house_rules: int) -> HttpResponse:
    saved = get_object_or_404(club.house_rules, pk=house_rules)
    rules = resolve_rules(saved.rules)
    form = NamedRulesForm(request.POST or None, rules=rules, initial={"name": saved.name})
    if form.is_valid():
        try:
            change_house_rules(saved, form.cleaned_data["name"], form.rules, by=actor(request))
        except Refusal as refusal:
            form.add_error("name", refusal.message)
        else:
            messages.success(request, "Saved.")
            return redirect(_address(saved))
    return render(
        request, "leagues/clubs/rules/edit.html", {"club": club, "form": form, "saved": saved}
    )


@organiser_page
def delete(request: HttpRequest, club: Club, house_rules: int) -> HttpResponse:
    saved = get_object_or_404(club.house_rules, pk=house_rules)
    if "confirmed" in request.POST:
        delete_house_rules(saved, by=actor(request))
        messages.success(request, f"Deleted “{saved.name}”.")
        return redirect("club-rules", club.slug)
    return ask(
        request,
        club,
        f"Delete “{saved.name}”?",
        detail="Competitions and games that began with these rules keep them.",
        verb="Delete these rules",
        back=_address(saved),
        danger=True,
    )


def _sheet(
    request: HttpRequest, club: Club, name: str, rules: Rules, addresses: dict[str, str]
) -> HttpResponse:
    context = {"club": club, "name": name, "rules": rules, "warnings": oddities(rules), **addresses}
    return render(request, "leagues/clubs/rules/sheet.html", context)


def _address(saved: HouseRules) -> str:
    return reverse("house-rules", args=[saved.club.slug, saved.pk])
