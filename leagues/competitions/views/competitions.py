"""Starting a competition, and its settings."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from leagues.backups.services.safety_copies import KEPT_DAYS
from leagues.clubs.forms import TypeTheNameForm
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
from leagues.core.access import locks_for_itself, organiser_page
from leagues.core.confirm import actor, ask, refusals_on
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
    if form.is_valid():
        with refusals_on(form):
            competition = competitions.create_competition(
                club,
                form.cleaned_data["name"],
                form.template,
                *form.cleaned_data["rules"],
                answers=form.answers(),
                rosters=form.rosters(),
                by=actor(request),
            )
            return _first_stop(competition)
    return render(
        request, "leagues/competitions/new_competition.html", {"club": club, "form": form}
    )


@organiser_page
def copy(request: HttpRequest, competition: Competition) -> HttpResponse:
    form = CopyForm(request.POST or None)
    if form.is_valid():
        with refusals_on(form):
            name = form.cleaned_data["name"]
            return _first_stop(competitions.copy_competition(competition, name, by=actor(request)))
    return ask(
        request,
        competition,
        f"Start the next {competition}",
        detail="It gets the same rules, settings and people, less any who withdrew or retired.",
        form=form,
        verb="Start it",
        back=_settings_page(competition),
    )


@organiser_page
def settings(request: HttpRequest, competition: Competition) -> HttpResponse:
    form = CompetitionForm(request.POST or None, initial=vars(competition))
    if form.is_valid():
        with refusals_on(form):
            competitions.update_competition(competition, by=actor(request), **form.cleaned_data)
            return _saved(request, competition)
    context = {"competition": competition, "form": form, "stages": competition.stages.all()}
    return render(request, "leagues/competitions/settings.html", context)


@organiser_page
def pick_rules(request: HttpRequest, competition: Competition, stage: int) -> HttpResponse:
    found = get_object_or_404(competition.stages, number=stage)
    form = PickRulesForm(request.POST or None, club=competition.club)
    if form.is_valid():
        with refusals_on(form):
            rules, name = form.cleaned_data["rules"]
            template = TEMPLATES[competition.template]
            hands = found.rule_set.hands if template.ends_by == "hands" else None
            fitted = template.fit(rules, length=hands)
            stages.set_rules(found, fitted, name, by=actor(request))
            return _saved(request, competition)
    detail = f"Now: {found.rules_name}. Games that have begun keep the rules they began with."
    back = _settings_page(competition)
    return ask(
        request, competition, "Play another game", detail=detail, form=form, verb="Save", back=back
    )


@organiser_page
def edit_rules(request: HttpRequest, competition: Competition, stage: int) -> HttpResponse:
    found = get_object_or_404(competition.stages, number=stage)
    form = StageRulesForm(request.POST or None, rules=found.rule_set)
    if form.is_valid():
        with refusals_on(form):
            stages.set_rules(found, form.rules, found.rules_name, by=actor(request))
            return _saved(request, competition)
    context = {"competition": competition, "stage": found, "form": form}
    return render(request, "leagues/competitions/stage_rules.html", context)


@organiser_page
def match_length(request: HttpRequest, competition: Competition, stage: int) -> HttpResponse:
    found = get_object_or_404(competition.stages, number=stage)
    form = MatchLengthForm(request.POST or None, initial=vars(found))
    if form.is_valid():
        with refusals_on(form):
            stages.set_match_length(found, by=actor(request), **form.cleaned_data)
            return _saved(request, competition)
    detail = "Matches that are over keep the length they were played at."
    back = _settings_page(competition)
    return ask(
        request, competition, "Length of a match", detail=detail, form=form, verb="Save", back=back
    )


@organiser_page
def ranking(request: HttpRequest, competition: Competition, stage: int) -> HttpResponse:
    found = get_object_or_404(competition.stages, number=stage)
    form = RankingForm(request.POST or None, settings=found.ranking_settings)
    if form.is_valid():
        stages.set_ranking(found, form.settings, by=actor(request))
        return _saved(request, competition)
    back = _settings_page(competition)
    return ask(request, competition, "How the table is ranked", form=form, verb="Save", back=back)


@organiser_page
@locks_for_itself
def delete(request: HttpRequest, competition: Competition) -> HttpResponse:
    form = TypeTheNameForm(request.POST or None, expected=competition.name)
    if form.is_valid():
        competitions.delete_competition(competition, by=actor(request))
        messages.success(request, f"{competition} has been deleted.")
        return redirect(competition.club)
    return ask(
        request,
        competition,
        f"Delete {competition}?",
        detail="Its schedule, results, score sheets and payments go with it. The players stay in "
        f"the club. For {KEPT_DAYS} days, the owner can bring it back from the club's settings.",
        form=form,
        verb="Delete it",
        back=_settings_page(competition),
        danger=True,
    )


def _first_stop(competition: Competition) -> HttpResponse:
    """Whichever page has the next thing to do."""
    if competition.entries.count() < 2:
        return redirect("manage-entries", *competition.address)
    has_schedule = TEMPLATES[competition.template].has_schedule
    return redirect("manage-schedule" if has_schedule else "manage", *competition.address)


def _settings_page(competition: Competition) -> str:
    return reverse("manage-settings", args=competition.address)


def _saved(request: HttpRequest, competition: Competition) -> HttpResponse:
    messages.success(request, "Saved.")
    return redirect(_settings_page(competition))
