"""The organiser's page for one match: score it, correct it, forfeit it or move it."""

from dataclasses import dataclass
from itertools import cycle

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from leagues.access import go_back, organiser_page
from leagues.forms.competitions import MoveForm
from leagues.forms.matches import ForfeitForm, ScoreForm
from leagues.models import Competition, Match, MatchGame
from leagues.problems import Problem
from leagues.services.match import results
from leagues.services.match.lineups import lineup, rules_of
from leagues.services.match.listings import list_matches
from leagues.services.match.matches import boards_to_start, games_of, is_playable, score_line
from leagues.services.season.dates import postpone_match
from leagues.views.asking import actor, ask, refusals_on


@dataclass(frozen=True)
class Slot:
    """A game of the match, or the place of one that has yet to be started."""

    board: int
    number: int
    link: MatchGame | None
    form: ScoreForm


@organiser_page
def desk(request: HttpRequest, competition: Competition, stage: int, match: int) -> HttpResponse:
    found = _find(competition, stage, match)
    slots = _slots(request, found)
    posted = next((slot for slot in slots if slot.form.is_bound), None)
    if request.method == "POST" and posted is None:
        raise Problem(
            "The match changed while you were typing. Check it, and type the score again."
        )
    if posted and posted.form.is_valid():
        with refusals_on(posted.form):
            score = posted.form.score()
            results.enter_score(
                found, link=posted.link, board=posted.board, by=actor(request), **score
            )
            return _done(request, found, "Score saved.")
    [listed] = list_matches(Match.objects.filter(pk=found.pk))
    context = {
        "competition": competition,
        "match": listed,
        "winners": [side for side in listed.sides if side.won],
        "slots": slots,
        "playable": is_playable(found),
        "set_aside": found.games.filter(detached=True)
        .exclude(game__last=None)
        .select_related("game"),
    }
    return render(request, "leagues/setup/match.html", context)


@require_POST
@organiser_page
def open_pad(
    request: HttpRequest, competition: Competition, stage: int, match: int
) -> HttpResponse:
    links = results.open_games(_find(competition, stage, match))
    if not links:
        raise Problem("This match has no game left to play.")
    board = request.POST.get("board")
    return redirect(
        "pad", next((link for link in links if str(link.board) == board), links[0]).game_id
    )


@organiser_page
def forfeit(request: HttpRequest, competition: Competition, stage: int, match: int) -> HttpResponse:
    found = _find(competition, stage, match)
    form = ForfeitForm(request.POST or None, sides=list(found.sides.prefetch_related("entries")))
    if form.is_valid():
        with refusals_on(form):
            results.forfeit(found, form.cleaned_data["positions"], by=actor(request))
            return _done(request, found, "Forfeit recorded. Reset the match to take it back.")
    detail = "Any games already played in this match stop counting."
    back = _page(found)
    return ask(
        request, competition, "Forfeit", detail=detail, form=form, verb="Record it", back=back
    )


@organiser_page
def reset(request: HttpRequest, competition: Competition, stage: int, match: int) -> HttpResponse:
    found = _find(competition, stage, match)
    if request.method == "POST":
        results.reset_match(found, by=actor(request))
        return _done(request, found, "The match is ready to be played afresh.")
    kept = f"The score, {score}, stays in the log." if (score := score_line(found)) else ""
    return ask(
        request,
        competition,
        "Reset this match?",
        detail=f"It goes back to unplayed. {kept}",
        verb="Reset",
        back=_page(found),
        danger=True,
    )


@require_POST
@organiser_page
def confirm(request: HttpRequest, competition: Competition, stage: int, match: int) -> HttpResponse:
    found = _find(competition, stage, match)
    results.confirm_result(found, by=actor(request))
    return go_back(request, _page(found))


@organiser_page
def postpone(
    request: HttpRequest, competition: Competition, stage: int, match: int
) -> HttpResponse:
    found = _find(competition, stage, match)
    form = MoveForm(request.POST or None, initial={"day": found.night.date})
    if form.is_valid():
        with refusals_on(form):
            postpone_match(found, form.cleaned_data["day"], by=actor(request))
            return _done(request, found, "The schedule shows the new date.")
    question = "Play this match on another day"
    return ask(request, competition, question, form=form, verb="Move it", back=_page(found))


def _slots(request: HttpRequest, match: Match) -> list[Slot]:
    teams = [
        " & ".join(entry.team_name for entry in side.entries.all() if entry.team_name)
        for side in match.sides.prefetch_related("entries")
    ]

    def slot(board: int, number: int, link: MatchGame | None) -> Slot:
        if link:
            sides = link.game.side_names
        else:
            seated = lineup(match, board, rules_of(match))
            sides = [" & ".join(sitter.name for sitter in side) for side in seated]
        # The heading names the teams, so their players alone would leave the organiser guessing.
        sides = [
            f"{team}: {name}" if team and team not in name else name
            for name, team in zip(sides, cycle(teams))
        ]
        prefix = f"game-{board}-{number}"
        data = request.POST if request.POST.get("game") == prefix else None
        totals = link.game.totals if link and link.game.finished else ()
        initial = {f"total_{side}": total for side, total in enumerate(totals)}
        return Slot(
            board, number, link, ScoreForm(data, sides=sides, prefix=prefix, initial=initial)
        )

    links = games_of(match)
    return [
        *(slot(link.board, link.number, link) for link in links),
        *(slot(board, number, None) for board, number in boards_to_start(match, links)),
    ]


def _find(competition: Competition, stage: int, match: int) -> Match:
    return get_object_or_404(
        get_object_or_404(competition.stages, number=stage).matches, number=match
    )


def _page(match: Match) -> str:
    address = [*match.stage.competition.address, match.stage.number, match.number]
    return reverse("manage-match", args=address)


def _done(request: HttpRequest, match: Match, message: str) -> HttpResponse:
    messages.success(request, message)
    if match.stage.is_bracket and match.finished:
        return redirect("manage-bracket", *match.stage.competition.address)
    return redirect(_page(match))
