"""The organiser's pages for starting a competition, its settings, who plays and the schedule."""

from datetime import timedelta
from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import F
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from leagues.competitions import entry_forms, forms
from leagues.competitions.competition_templates import TEMPLATES
from leagues.competitions.queries import first_open_day
from leagues.competitions.services import competitions, entries, schedule, stages
from leagues.competitions.services.stages import adjust_points, current_stage, set_night_total
from leagues.core.access import organiser_button, organiser_page
from leagues.core.entries_open import takes_sign_ups
from leagues.core.names import division_sort_key
from leagues.core.tonight import day_name, tonights_date, unplayed_nights
from leagues.core.views import actor, ask, confirmed, done, render_page, submit
from leagues.matches.forms import MoveForm
from leagues.matches.queries import list_matches
from leagues.matches.services.rounds import first_unplayed_round
from leagues.models import Club, Competition, Entry, Match, Round, SignUp, Stage
from scoring.engine.wording import listed

MATCHES_A_PAGE = 1_000


@organiser_page
def choose_template(request: HttpRequest, club: Club) -> HttpResponse:
    context = {"templates": TEMPLATES.values(), "earlier": club.competitions.all()}
    return render_page(request, club, "competitions/templates", **context)


@organiser_page
def new_competition(request: HttpRequest, club: Club, template: str) -> HttpResponse:
    if template not in TEMPLATES:
        raise Http404
    form = forms.NewCompetitionForm(request.POST or None, club=club, template=TEMPLATES[template])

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
    return render_page(request, club, "competitions/new_competition", form=form)


@organiser_page
def copy(request: HttpRequest, competition: Competition) -> HttpResponse:
    form, by = forms.CopyForm(request.POST or None), actor(request)
    if new := submit(form, lambda data: competitions.copy_competition(competition, by=by, **data)):
        return redirect(_first_page(new.result))
    question, back = f"Start the next {competition}", competition.url("manage-settings")
    detail = "It gets the same rules, settings, fees and people, less any who withdrew or retired."
    return ask(request, competition, question, detail, form=form, verb="Start it", back=back)


@organiser_page
def settings(request: HttpRequest, competition: Competition) -> HttpResponse:
    form = forms.CompetitionForm(request.POST or None, initial=vars(competition))
    by = actor(request)
    if submit(form, lambda data: competitions.update_competition(competition, by=by, **data)):
        return done(request, competition.url("manage-settings"), "Saved.")
    its_stages = competition.stages.all()
    return render_page(request, competition, "competitions/settings", form=form, stages=its_stages)


@organiser_page
def pick_rules(request: HttpRequest, competition: Competition, stage: int) -> HttpResponse:
    found = get_object_or_404(competition.stages, number=stage)
    form = forms.PickRulesForm(request.POST or None, club=competition.club)
    back, by = competition.url("manage-settings"), actor(request)
    if submit(form, lambda data: stages.play_another_game(found, *data["rules"], by=by)):
        return done(request, back, "Saved.")
    detail = f"Now: {found.rules_name}. Games that have begun keep the rules they began with."
    return ask(request, competition, "Play another game", detail, form=form, verb="Save", back=back)


@organiser_page
def edit_rules(request: HttpRequest, competition: Competition, stage: int) -> HttpResponse:
    found, by = get_object_or_404(competition.stages, number=stage), actor(request)
    form = forms.StageRulesForm(request.POST or None, rules=found.rule_set)
    if submit(form, lambda _: stages.set_rules(found, form.rules, by=by)):
        return done(request, competition.url("manage-settings"), "Saved.")
    return render_page(request, competition, "competitions/stage_rules", stage=found, form=form)


@organiser_page
def match_length(request: HttpRequest, competition: Competition, stage: int) -> HttpResponse:
    found = get_object_or_404(competition.stages, number=stage)
    form = forms.MatchLengthForm.of(request.POST or None, found)
    back = competition.url("manage-settings")
    if submit(form, lambda data: stages.set_match_length(found, by=actor(request), **data)):
        return done(request, back, "Saved.")
    detail = "Matches that are over keep the length they were played at."
    return ask(request, competition, "Length of a match", detail, form=form, verb="Save", back=back)


@organiser_page
def ranking(request: HttpRequest, competition: Competition, stage: int) -> HttpResponse:
    found = get_object_or_404(competition.stages, number=stage)
    settings, has_rounds = found.ranking_settings, found.handler.has_draw
    form = forms.RankingForm(request.POST or None, settings=settings, has_rounds=has_rounds)
    back = competition.url("manage-settings")
    if submit(form, lambda _: stages.set_ranking(found, form.settings, by=actor(request))):
        return done(request, back, "Saved.")
    return ask(request, competition, "How the table is ranked", form=form, verb="Save", back=back)


@organiser_page
def list_entries(request: HttpRequest, competition: Competition) -> HttpResponse:
    stage = current_stage(competition)
    rows = stage.places.select_related("entry", "replaced_by").order_by("entry__number")
    rows = rows.prefetch_related("entry__roster__player")
    places = sorted(rows, key=lambda place: division_sort_key(place.pool))
    pools = list(dict.fromkeys(place.pool for place in places if place.pool))
    form = entry_forms.AddEntriesForm(
        request.POST or None, competition=competition, divisions=pools
    )
    by, tables = actor(request), competition.tables.values_list("number", flat=True)
    had = set(tables) if form.is_bound else set()
    if added := submit(form, lambda _: entries.add_entries(competition, form.rosters(), by=by)):
        who = added.result[0] if len(added.result) == 1 else len(added.result)
        message = f"Added {who}."
        if had and (new := [f"table {number}" for number in tables.exclude(number__in=had)]):
            message += f" Print a card for {listed(new)}, under Tonight › Table cards."
        return done(request, competition.url("manage-entries"), message)
    context = {"stage": stage, "places": places, "form": form}
    return render_page(request, competition, "competitions/entries", **context)


@organiser_page
def divisions(request: HttpRequest, competition: Competition) -> HttpResponse:
    stage, back = current_stage(competition), competition.url("manage-entries")
    form = entry_forms.DivisionsForm(request.POST or None, stage=stage)
    if submit(form, lambda _: entries.set_divisions(stage, form.divisions(), by=actor(request))):
        return redirect(back)
    detail = (
        "Give each a division, such as East or West. Each division has its own table and, in a "
        "round robin, plays among itself: rounds that have not begun change to suit."
    )
    return ask(request, competition, "Divisions", detail, form=form, verb="Save", back=back)


@organiser_page
def edit_entry(request: HttpRequest, competition: Competition, entry: int) -> HttpResponse:
    found = _entry(competition, entry)
    form = entry_forms.ChangeRosterForm(
        request.POST or None, competition=competition, entry=found, leaver=found
    )

    def save(data: dict[str, Any]) -> None:
        mends, by = data.get("mends_spelling", False), actor(request)
        entries.update_entry(
            found, form.roster(), mends_spelling=mends, played=form.played(), by=by
        )

    if submit(form, save):
        return done(request, _entry_url(found), "Saved.")
    stage = stages.stage_of(found)
    place = stage.places.filter(entry=found).first()
    shown = {"entry": found, "place": place, "totals": found.night_totals.select_related("night")}
    return render_page(request, competition, "competitions/entry", form=form, stage=stage, **shown)


@organiser_page
def withdraw(request: HttpRequest, competition: Competition, entry: int) -> HttpResponse:
    found, by = _entry(competition, entry), actor(request)
    form = entry_forms.WithdrawForm(request.POST or None, leaver=found)
    question, from_the_desk = f"Withdraw {found}?", request.GET.get("then") == "manage"
    back = competition.url("manage") if from_the_desk else _entry_url(found)

    def save(data: dict[str, Any]) -> None:
        voids = data["void_results"]
        entries.withdraw(found, void_results=voids, keep_open=form.played(), by=by)

    if submit(form, save):
        return done(request, back, f"{found} withdrew.")
    detail = (
        "They play no more matches. One that is under way keeps its games: finish it, or record "
        "a forfeit. You can bring them back, or give their place to others."
    ) + _who_is_next(competition)
    return ask(request, competition, question, detail, form=form, verb="Withdraw", back=back)


@organiser_button
def rejoin(request: HttpRequest, competition: Competition, entry: int) -> HttpResponse:
    found = _entry(competition, entry)
    entries.rejoin(found, by=actor(request))
    return done(request, _entry_url(found), f"{found} came back.")


@organiser_page
def replace(request: HttpRequest, competition: Competition, entry: int) -> HttpResponse:
    found, by = _entry(competition, entry), actor(request)
    form = entry_forms.ReplaceForm(request.POST or None, leaver=found, competition=competition)

    def save(_: dict[str, Any]) -> Entry:
        return entries.replace_entry(found, form.roster(), keep_open=form.played(), by=by)

    if new := submit(form, save):
        message = f"{new.result} took over the place of {found}."
        return done(request, _entry_url(new.result), message)
    question, back = f"Who replaces {found}?", _entry_url(found)
    detail = f"They take the matches still to come. Results so far stay with {found}."
    return ask(request, competition, question, detail, form=form, verb="Replace", back=back)


@organiser_page
def remove(request: HttpRequest, competition: Competition, entry: int) -> HttpResponse:
    found = _entry(competition, entry)
    question = f"Remove {found}?"  # The last entry's number is given out again once it is removed.
    if confirmed(request, question):
        entries.remove_entry(found, by=actor(request))
        return done(request, competition.url("manage-entries"), f"Removed {found}.")
    detail = "For a mistake: it is as though they had never entered." + _who_is_next(competition)
    return ask(request, competition, question, detail, verb="Remove", back=_entry_url(found))


@organiser_page
def adjust(request: HttpRequest, competition: Competition, entry: int) -> HttpResponse:
    found, by = _entry(competition, entry), actor(request)
    form, back = entry_forms.AdjustmentForm(request.POST or None), _entry_url(found)
    if submit(form, lambda data: adjust_points(current_stage(competition), found, by=by, **data)):
        return done(request, back, "The standings now show it.")
    question = f"Add or deduct points for {found}"
    detail = "They count in whatever the table is ranked by."
    return ask(request, competition, question, detail, form=form, verb="Save", back=back)


@organiser_button
def remove_adjustment(
    request: HttpRequest, competition: Competition, entry: int, adjustment: int
) -> HttpResponse:
    found = get_object_or_404(_entry(competition, entry).adjustments, pk=adjustment)
    stages.remove_adjustment(found, by=actor(request))
    return done(request, competition.url("manage-entry", entry), f"Took back “{found}”.")


@organiser_page
def night_total(request: HttpRequest, competition: Competition, entry: int) -> HttpResponse:
    found, by = _entry(competition, entry), actor(request)
    today = tonights_date(competition.club)
    form = entry_forms.NightTotalForm(request.POST or None, initial={"day": today})
    question, back = f"A night's total for {found}", _entry_url(found)
    if submit(form, lambda data: set_night_total(current_stage(competition), found, by=by, **data)):
        return done(request, back, "The standings now show it.")
    detail = "For a night with no games on record. It counts in the table, but not for ratings."
    return ask(request, competition, question, detail, form=form, verb="Save", back=back)


@organiser_button
def remove_night_total(
    request: HttpRequest, competition: Competition, entry: int, total: int
) -> HttpResponse:
    found = get_object_or_404(_entry(competition, entry).night_totals, pk=total)
    message = f"Took back {found.points} for {day_name(found.night.date)}."
    stages.remove_night_total(found, by=actor(request))
    return done(request, competition.url("manage-entry", entry), message)


@organiser_page
def edit_schedule(request: HttpRequest, competition: Competition) -> HttpResponse:
    stage, by = current_stage(competition), actor(request)
    form = forms.ScheduleForm(request.POST or None, initial=_plan_so_far(stage))
    if submit(form, lambda data: schedule.make_schedule(stage, schedule.Plan(**data), by=by)):
        return done(request, request.path, "The schedule is drawn, and players can see it.")
    page = _page_of_matches(stage, request.GET.get("page"))
    shown = list_matches(Match.objects.filter(pk__in=list(page)))
    context = {
        "stage": stage,
        "matches": sorted(shown, key=lambda m: (m.stage, m.round or 0, m.number)),
        "unplayed": set(unplayed_nights(competition).values_list("date", flat=True)),
        "called_off": competition.nights.filter(called_off=True),
        "form": form if stage.handler.has_schedule else None,
    }
    return render_page(request, competition, "competitions/schedule", page=page, **context)


@organiser_page
def move_round(
    request: HttpRequest, competition: Competition, stage: int, round: int
) -> HttpResponse:
    found, back = _round(competition, stage, round), competition.url("manage-schedule")
    form = MoveForm(request.POST or None, initial={"day": found.night.date})
    if submit(form, lambda data: schedule.move_round(found, data["day"], by=actor(request))):
        return redirect(back)
    detail = "Only this round moves. The others keep their dates."
    return ask(request, competition, f"Move {found}", detail, form=form, verb="Move", back=back)


def _who_is_next(competition: Competition) -> str:
    waiting = competition.sign_ups.filter(step=SignUp.Step.WAITING)
    if takes_sign_ups(competition) and waiting.exists():
        return " If that frees a place, the next in line gets it and joins any schedule."
    return ""


def _first_page(competition: Competition) -> str:
    """Whichever page has the next thing to do."""
    if competition.entries.count() < 2:
        return competition.url("manage-entries")
    has_schedule = TEMPLATES[competition.template].has_schedule
    return competition.url("manage-schedule" if has_schedule else "manage")


def _entry(competition: Competition, number: int) -> Entry:
    return get_object_or_404(competition.entries, number=number)


def _entry_url(entry: Entry) -> str:
    return entry.competition.url("manage-entry", entry.number)


def _page_of_matches(stage: Stage, number: str | None) -> Page[int]:
    """Their ids. With no page named, it is the one with the first match still to finish."""
    matches = Match.objects.filter(stage__in=stages.stages_in_play(stage))
    in_order = matches.order_by("stage__number", F("round__number").asc(nulls_first=True), "number")
    statuses = dict(in_order.values_list("pk", "status"))
    unfinished = (n for n, each in enumerate(statuses.values()) if each != Match.Status.FINISHED)
    current = next(unfinished, len(statuses)) // MATCHES_A_PAGE + 1
    return Paginator(list(statuses), MATCHES_A_PAGE).get_page(number or current)


def _round(competition: Competition, stage: int, number: int) -> Round:
    rounds = Round.objects.filter(stage__competition=competition, stage__number=stage)
    return get_object_or_404(rounds, number=number)


def _plan_so_far(stage: Stage) -> dict[str, object]:
    """The stored plan, carried on from the first round that has not begun."""
    to_come = stage.rounds.filter(number__gte=first_unplayed_round(stage))
    upcoming = to_come.values_list("night__date", flat=True).first()
    today = tonights_date(stage.competition.club)
    plan = schedule.plan_of(stage) or competitions.first_plan(stage, today)
    first_night = upcoming or today + timedelta(days=(plan.first_night - today).days % 7)
    if first_night < first_open_day(stage):
        first_night = today + timedelta(days=(first_night - today).days % 7)
    skip = ", ".join(str(day) for day in plan.skip if day >= first_night)
    return {**dict(plan), "first_night": first_night, "skip": skip}
