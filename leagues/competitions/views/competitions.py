"""Starting a competition, and its settings."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from leagues.competitions.competition_templates import TEMPLATES
from leagues.competitions.forms.competitions import (
    CompetitionForm,
    CopyForm,
    MatchLengthForm,
    NewCompetitionForm,
    PickRulesForm,
    StageRulesForm,
)
from leagues.competitions.forms.ranking import RankingForm
from leagues.competitions.services import competitions, stages
from leagues.core.access import organiser_page
from leagues.core.views import actor, ask, done, submit
from leagues.models import Club, Competition


@organiser_page
def choose_template(request: HttpRequest, club: Club) -> HttpResponse:
    context = {"club": club, "templates": TEMPLATES.values(), "earlier": club.competitions.all()}
    return render(request, "leagues/competitions/templates.html", context)


@organiser_page
def new(request: HttpRequest, club: Club, template: str) -> HttpResponse:
    if template not in TEMPLATES:
        raise Http404
    form = NewCompetitionForm(request.POST or None, club=club, template=TEMPLATES[template])

    def create(data: dict[str, Any]) -> Competition:
        return competitions.create_competition(
            club,
            data["name"],
            form.template,
            *data["rules"],
            answers=form.answers(),
            rosters=form.rosters(),
            by=actor(request),
        )

    if created := submit(form, create):
        return redirect(_first_page(created.result))
    context = {"club": club, "form": form}
    return render(request, "leagues/competitions/new_competition.html", context)


@organiser_page
def copy(request: HttpRequest, competition: Competition) -> HttpResponse:
    form, by = CopyForm(request.POST or None), actor(request)
    if new := submit(form, lambda data: competitions.copy_competition(competition, by=by, **data)):
        return redirect(_first_page(new.result))
    question, back = f"Start the next {competition}", competition.url("manage-settings")
    detail = "It gets the same rules, settings and people, less any who withdrew or retired."
    return ask(request, competition, question, detail, form=form, verb="Start it", back=back)


@organiser_page
def settings(request: HttpRequest, competition: Competition) -> HttpResponse:
    form, by = CompetitionForm(request.POST or None, initial=vars(competition)), actor(request)
    if submit(form, lambda data: competitions.update_competition(competition, by=by, **data)):
        return done(request, competition.url("manage-settings"), "Saved.")
    context = {"competition": competition, "form": form, "stages": competition.stages.all()}
    return render(request, "leagues/competitions/settings.html", context)


@organiser_page
def pick_rules(request: HttpRequest, competition: Competition, stage: int) -> HttpResponse:
    found = get_object_or_404(competition.stages, number=stage)
    form = PickRulesForm(request.POST or None, club=competition.club)

    def save(data: dict[str, Any]) -> None:
        rules, name, preset = data["rules"]
        template = TEMPLATES[competition.template]
        hands = found.rule_set.hands if template.ends_by == "hands" else None
        stages.set_rules(found, template.fit(rules, length=hands), name, preset, by=actor(request))

    back = competition.url("manage-settings")
    if submit(form, save):
        return done(request, back, "Saved.")
    detail = f"Now: {found.rules_name}. Games that have begun keep the rules they began with."
    return ask(request, competition, "Play another game", detail, form=form, verb="Save", back=back)


@organiser_page
def edit_rules(request: HttpRequest, competition: Competition, stage: int) -> HttpResponse:
    found, by = get_object_or_404(competition.stages, number=stage), actor(request)
    form = StageRulesForm(request.POST or None, rules=found.rule_set)
    if submit(form, lambda _: stages.set_rules(found, form.rules, by=by)):
        return done(request, competition.url("manage-settings"), "Saved.")
    context = {"competition": competition, "stage": found, "form": form}
    return render(request, "leagues/competitions/stage_rules.html", context)


@organiser_page
def match_length(request: HttpRequest, competition: Competition, stage: int) -> HttpResponse:
    found = get_object_or_404(competition.stages, number=stage)
    form = MatchLengthForm(request.POST or None, initial=vars(found))
    back = competition.url("manage-settings")
    if submit(form, lambda data: stages.set_match_length(found, by=actor(request), **data)):
        return done(request, back, "Saved.")
    detail = "Matches that are over keep the length they were played at."
    return ask(request, competition, "Length of a match", detail, form=form, verb="Save", back=back)


@organiser_page
def ranking(request: HttpRequest, competition: Competition, stage: int) -> HttpResponse:
    found = get_object_or_404(competition.stages, number=stage)
    form = RankingForm(request.POST or None, settings=found.ranking_settings)
    back = competition.url("manage-settings")
    if submit(form, lambda _: stages.set_ranking(found, form.settings, by=actor(request))):
        return done(request, back, "Saved.")
    return ask(request, competition, "How the table is ranked", form=form, verb="Save", back=back)


def _first_page(competition: Competition) -> str:
    """Whichever page has the next thing to do."""
    if competition.entries.count() < 2:
        return competition.url("manage-entries")
    has_schedule = TEMPLATES[competition.template].has_schedule
    return competition.url("manage-schedule" if has_schedule else "manage")
