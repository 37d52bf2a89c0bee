"""The organiser's page for one match: score it, correct it, forfeit it or move it."""

from dataclasses import dataclass
from itertools import cycle

from django.contrib import messages
from django.core.exceptions import NON_FIELD_ERRORS
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from leagues.core.access import go_back, organiser_button, organiser_page
from leagues.core.views import MATCH_CHANGED, actor, ask, refusals_on, seen_in
from leagues.matches.forms import ForfeitForm, MoveForm, ScoreForm
from leagues.matches.queries import listed_match
from leagues.matches.seen import check_match, check_sides, seen_text
from leagues.matches.services import results
from leagues.matches.services.lineups import lineup, rules_of
from leagues.matches.services.matches import boards_to_start, games_of, is_playable, score_line
from leagues.matches.services.postponing import postpone_match
from leagues.models import Competition, Match, MatchGame
from pitchleague.plumbing.resending import safe_to_repeat
from scoring.engine import Refusal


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
        check_match(found, seen_in(request))
        raise Refusal(
            "The match changed while you were typing. Check it, and type the score again."
        )
    if posted and posted.form.is_valid():
        with refusals_on(posted.form):
            score = posted.form.score() | {"number": posted.number, "seen": seen_in(request)}
            results.enter_score(
                found, link=posted.link, board=posted.board, by=actor(request), **score
            )
            return _done(request, found, "Score saved.")
    check_sides(found, seen_in(request))
    listed = listed_match(found)
    context = {
        "competition": competition,
        "match": listed,
        "winners": [side for side in listed.sides if side.won],
        "slots": slots,
        "seen": seen_text(listed),
        "seen_when_typed": _seen(request, found, posted.form) if posted else "",
        "playable": is_playable(found),
        "set_aside": found.games.filter(detached=True)
        .exclude(game__last=None)
        .select_related("game"),
    }
    return render(request, "leagues/matches/match.html", context)


@safe_to_repeat
@organiser_button
def open_pad(
    request: HttpRequest, competition: Competition, stage: int, match: int
) -> HttpResponse:
    found = _find(competition, stage, match)
    check_sides(found, seen_in(request))
    links = results.open_games(found)
    if not links:
        raise Refusal("This match has no game left to play.")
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
            positions = form.cleaned_data["positions"]
            results.forfeit(found, positions, by=actor(request), seen=seen_in(request))
            return _done(request, found, "Forfeit recorded. Reset the match to take it back.")
    played = f" The score is {score}." if (score := score_line(found)) else ""
    return ask(
        request,
        competition,
        "Forfeit",
        detail=f"Any games already played in this match stop counting.{played}",
        form=form,
        verb="Record it",
        back=_page(found),
        seen=_seen(request, found, form),
    )


@organiser_page
def reset(request: HttpRequest, competition: Competition, stage: int, match: int) -> HttpResponse:
    found = _find(competition, stage, match)
    if request.method == "POST":
        results.reset_match(found, by=actor(request), seen=seen_in(request))
        return _done(request, found, "The match is ready to be played afresh.")
    listed = listed_match(found)
    kept = f"The score, {score}, stays in the log." if (score := score_line(found)) else ""
    return ask(
        request,
        competition,
        "Reset this match?",
        detail=f"{listed.versus} goes back to unplayed. {kept}",
        verb="Reset",
        back=_page(found),
        danger=True,
        seen=seen_text(listed),
    )


@organiser_button
def confirm(request: HttpRequest, competition: Competition, stage: int, match: int) -> HttpResponse:
    found = _find(competition, stage, match)
    results.confirm_result(found, by=actor(request), seen=seen_in(request))
    return go_back(request, _page(found))


@organiser_page
def postpone(
    request: HttpRequest, competition: Competition, stage: int, match: int
) -> HttpResponse:
    found = _find(competition, stage, match)
    form = MoveForm(request.POST or None, initial={"day": found.night.date})
    if form.is_valid():
        with refusals_on(form):
            postpone_match(
                found, form.cleaned_data["day"], by=actor(request), seen=seen_in(request)
            )
            return _done(request, found, "The schedule shows the new date.")
    return ask(
        request,
        competition,
        "Play this match on another day",
        detail=listed_match(found).versus,
        form=form,
        verb="Move it",
        back=_page(found),
        seen=_seen(request, found, form),
    )


def _seen(request: HttpRequest, match: Match, form: BaseForm) -> str:
    """A refused form goes on naming what was first seen, until it has shown what changed."""
    told = form.has_error(NON_FIELD_ERRORS, MATCH_CHANGED)
    return ("" if told else seen_in(request)) or seen_text(match)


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
        initial: dict[str, object] = {}
        if link and link.game.finished:
            initial = {f"total_{side}": total for side, total in enumerate(link.game.totals)}
            initial |= {
                "winner": results.named_winner(link.game),
                "time": link.game.reason == "time",
            }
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
    if match.finished and (desk := match.stage.handler.desk):
        return redirect(desk, *match.stage.competition.address)
    return redirect(_page(match))
