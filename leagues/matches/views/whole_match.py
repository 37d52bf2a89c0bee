"""The organiser's page that takes, or corrects, every game of a match at once."""

from django.http import HttpRequest, HttpResponse

from leagues.core.access import organiser_page
from leagues.core.views import actor, render_page, seen_in, submit
from leagues.matches.forms import GamesWonForm, WholeMatchForm
from leagues.matches.length import length_of
from leagues.matches.no_score import why_score_needed
from leagues.matches.queries import listed_match
from leagues.matches.services.matches import games_of
from leagues.matches.services.whole_match import enter_games_won, enter_match
from leagues.matches.views.results import finds_match, match_done, seen_by, side_labels
from leagues.models import Competition, Match


@organiser_page
@finds_match
def whole_match(request: HttpRequest, competition: Competition, match: Match) -> HttpResponse:
    listed, links = listed_match(match), games_of(match)
    boards = range(match.stage.tables_per_match)
    on_board = {link.board: link for link in links}
    labels = [side_labels(match, board, on_board.get(board)) for board in boards]
    by_games_won = "games_won" in request.POST
    scores = WholeMatchForm(None if by_games_won else request.POST or None, match, links, labels)
    won = GamesWonForm(request.POST if by_games_won else None, listed)
    by, seen = actor(request), seen_in(request)
    if submit(scores, lambda _: enter_match(match, scores.games(), by=by, seen=seen)) or submit(
        won, lambda data: enter_games_won(match, list(data.values()), by=by, seen=seen)
    ):
        return match_done(request, match, "Result saved.")
    context = {
        "match": listed,
        "length": str(length_of(match)),
        "scores": scores,
        "won": won,
        "score_needed": why_score_needed(match.stage, match),
        "seen": seen_by(request, match, won if by_games_won else scores),
    }
    return render_page(request, competition, "matches/whole_match", **context)
