"""The organiser's pages for one match, and the question asked before later matches are reset."""

from collections.abc import Callable
from functools import partial, wraps
from itertools import cycle
from typing import Any

import segno
from django.core.exceptions import NON_FIELD_ERRORS
from django.db import transaction
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.cache import never_cache

from leagues.core.access import View, go_back, organiser_button, organiser_page
from leagues.core.refusals import NeedsReset
from leagues.core.views import MATCH_CHANGED, actor, ask, done, render_page, seen_in, submit
from leagues.matches.forms import ForfeitForm, MoveForm, ScoreForm
from leagues.matches.length import length_of
from leagues.matches.no_score import why_score_needed
from leagues.matches.queries import list_matches, listed_match
from leagues.matches.seen import check_match, check_sides, seen_text
from leagues.matches.services import results
from leagues.matches.services.lineups import lineup
from leagues.matches.services.matches import boards_to_start, games_of, score_line
from leagues.matches.services.table_cards import revoke_link
from leagues.models import Competition, Match, MatchGame, Stage
from pitchleague.plumbing.links import public_link
from pitchleague.plumbing.resending import safe_to_repeat
from scoring.engine import Refusal

AGREED = "reset_match"


def finds_match(view: View) -> View:
    """Passes the view the match that its address names."""

    @wraps(view)
    def page(request: HttpRequest, competition: Competition, stage: int, match: int) -> Any:
        matches = Match.objects.filter(stage__competition=competition).select_related("stage")
        found = get_object_or_404(matches, stage__number=stage, number=match)
        found.stage.competition = competition
        return view(request, competition, found)

    return page


@organiser_page
@finds_match
def desk(request: HttpRequest, competition: Competition, match: Match) -> HttpResponse:
    forms, seen = _score_forms(request, match), seen_in(request)
    posted = next((form for form in forms if form.is_bound), None)
    if request.method == "POST" and posted is None:
        check_match(match, seen)
        raise Refusal(
            "The match changed while you were typing. Check it, and type the score again."
        )
    save = partial(results.enter_score, match, by=actor(request), seen=seen)
    if posted and submit(posted, lambda _: save(**posted.score())):
        return match_done(request, match, "Score saved.")
    check_sides(match, seen)
    listed, playable = listed_match(match), match.is_playable
    has_result, is_back = playable or listed.confirmation, results.sides_back(match).exists()
    set_aside = match.games.filter(detached=True).exclude(game__last=None)
    context = {
        "match": listed,
        "winners": [side for side in listed.sides if side.won],
        "forms": forms,
        "seen": seen_text(listed),
        "seen_when_typed": seen_by(request, match, posted) if posted else "",
        "playable": playable,
        "several_games": length_of(match).games > 1,
        "score_needed": why_score_needed(match.stage, match),
        "draws_partners": match.stage.handler.draws_partners,
        "may_reset": listed.playing or (listed.finished and (has_result or is_back)),
        "set_aside": set_aside.select_related("game"),
    }
    return render_page(request, competition, "matches/match", **context)


@safe_to_repeat
@organiser_button
@finds_match
def open_pad(request: HttpRequest, competition: Competition, match: Match) -> HttpResponse:
    check_sides(match, seen_in(request))
    links = results.open_games(match)
    if not links:
        raise Refusal("This match has no game left to play.")
    chosen = (link for link in links if str(link.board) == request.POST.get("board"))
    return redirect("pad", next(chosen, links[0]).game_id)


@organiser_page
@finds_match
def forfeit(request: HttpRequest, competition: Competition, match: Match) -> HttpResponse:
    form = ForfeitForm(request.POST or None, sides=list(match.sides.prefetch_related("entries")))
    by, seen = actor(request), seen_in(request)
    if submit(form, lambda data: results.forfeit(match, **data, by=by, seen=seen)):
        return match_done(request, match, "Forfeit recorded. Reset the match to take it back.")
    played = f" The score is {score}." if (score := score_line(match)) else ""
    detail = f"Any games already played in this match stop counting.{played}"
    return _ask(request, match, "Forfeit", detail, form=form, verb="Record it")


@organiser_page
@finds_match
def reset(request: HttpRequest, competition: Competition, match: Match) -> HttpResponse:
    if request.method == "POST":
        results.reset_match(match, by=actor(request), seen=seen_in(request))
        return match_done(request, match, "The match is ready to be played afresh.")
    listed = listed_match(match)
    kept = f"The score, {score}, stays in the log." if (score := score_line(match)) else ""
    question, detail = "Reset this match?", f"{listed.versus} goes back to unplayed. {kept}"
    back, seen = _page(match), seen_text(listed)
    return ask(
        request, competition, question, detail, verb="Reset", back=back, danger=True, seen=seen
    )


@organiser_button
@finds_match
def confirm(request: HttpRequest, competition: Competition, match: Match) -> HttpResponse:
    results.confirm_result(match, by=actor(request), seen=seen_in(request))
    return go_back(request, _page(match))


@organiser_page
@finds_match
def postpone(request: HttpRequest, competition: Competition, match: Match) -> HttpResponse:
    form = MoveForm(request.POST or None, initial={"day": match.night.date})
    by, seen = actor(request), seen_in(request)
    if submit(form, lambda data: results.postpone_match(match, **data, by=by, seen=seen)):
        return match_done(request, match, "The schedule shows the new date.")
    question, detail = "Play this match on another day", f"{listed_match(match).versus}."
    if not match.finished and match.games.filter(counted=True).exists():
        detail += " Games that are finished still count for the night on which they were played."
    return _ask(request, match, question, detail, form=form, verb="Move it")


@never_cache
@organiser_page
@finds_match
def scoring_link(request: HttpRequest, competition: Competition, match: Match) -> HttpResponse:
    if "confirmed" in request.POST:
        revoke_link(match, by=actor(request))
        message = "The old link no longer works. Send the players this one."
        return done(request, request.path, message)
    if request.method == "POST":
        question = "Revoke this match’s link?"
        detail = "Every phone that opened it will stop scoring until it has the new link."
        return ask(request, competition, question, detail, verb="Revoke", back=request.path)
    link = public_link(request, reverse("match-link", args=[match.key]))
    code = segno.make(link).svg_data_uri(scale=5, light="#fff")
    context = {"sides": match.sides.prefetch_related("entries"), "link": link, "code": code}
    return render_page(request, competition, "matches/match_link", **context)


def asking_before_resets(
    request: HttpRequest, competition: Competition, view: Callable[[], HttpResponseBase]
) -> HttpResponseBase:
    """Wraps every organiser's page of a competition, and answers `NeedsReset` with a question.

    The question repeats what was posted, adding the matches that the director agrees to reset.
    """
    agreed = [int(pk) for pk in request.POST.getlist(AGREED) if pk.isdecimal() and len(pk) < 19]
    try:
        if not agreed:
            return view()
        seen = {pk: request.POST.get(f"seen_{pk}", "") for pk in agreed}
        with results.resetting(competition, seen, by=actor(request)):
            response = view()
            if not response.has_header("Location"):
                transaction.set_rollback(True)  # The form is shown again, so undo the resets.
            return response
    except NeedsReset as needed:
        matches = list_matches(results.matches_of(competition, [*agreed, *needed.matches]))
    repeated = request.POST.copy()
    repeated.pop("csrfmiddlewaretoken", None)
    repeated.setlist(AGREED, [str(match.id) for match in matches])
    for match in matches:
        repeated[f"seen_{match.id}"] = seen_text(match)
    posted = [(name, value) for name, values in repeated.lists() for value in values]
    return render_page(request, competition, "matches/ask_to_reset", matches=matches, posted=posted)


def _ask(
    request: HttpRequest, match: Match, question: str, detail: str, *, form: BaseForm, verb: str
) -> HttpResponse:
    competition, back, seen = match.stage.competition, _page(match), seen_by(request, match, form)
    return ask(request, competition, question, detail, form=form, verb=verb, back=back, seen=seen)


def seen_by(request: HttpRequest, match: Match, form: BaseForm) -> str:
    """A refused form goes on naming what was first seen, until it has shown what changed."""
    told = form.has_error(NON_FIELD_ERRORS, MATCH_CHANGED)
    return ("" if told else seen_in(request)) or seen_text(match)


def side_labels(match: Match, board: int, link: MatchGame | None) -> list[str]:
    """For the totals of a game. The page's heading names the teams, so each label does too."""
    teams = [
        " & ".join(entry.team_name for entry in side.played_by if entry.team_name)
        for side in match.sides.prefetch_related("entries")
    ]
    if link:
        sides = link.game.side_names
    else:
        seated = lineup(match, board, match.rule_set)
        sides = [" & ".join(sitter.name for sitter in side) for side in seated]
    return [
        f"{team}: {name}" if team and team not in name else name
        for name, team in zip(sides, cycle(teams))
    ]


def _score_forms(request: HttpRequest, match: Match) -> list[ScoreForm]:
    """One for each of the match's games, and for each that could be started now."""

    def form(board: int, number: int, link: MatchGame | None = None) -> ScoreForm:
        labels = side_labels(match, board, link)
        return ScoreForm(request.POST, labels, board=board, number=number, link=link)

    links = games_of(match)
    started = [form(link.board, link.number, link) for link in links]
    return started + [form(*due) for due in boards_to_start(match, links)]


def _page(match: Match) -> str:
    return match.stage.competition.url("manage-match", match.stage.number, match.number)


def match_done(request: HttpRequest, match: Match, message: str) -> HttpResponse:
    """With a queue, the desk shows who has been called to the table."""
    to_the_desk = match.finished and match.stage.handler.queues_for_tables
    back = match.stage.competition.url("manage") if to_the_desk else _page(match)
    if not match.stage.handler.is_bracket:
        later = match.stage.competition.stages.filter(number__gt=match.stage.number).first()
        if later and later.status == Stage.Status.FINISHED:
            message += f" {later} has finished, so it stays as it was played."
    return done(request, back, message)
