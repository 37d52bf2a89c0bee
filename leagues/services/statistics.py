"""Statistics from the database. They are read from the games themselves, and so never lag."""

from django.core.cache import cache
from django.db.models import QuerySet

from leagues.models import Club, Competition, MatchGame, Player
from leagues.services.finished_games import counted_games, played_games
from leagues.statistics.careers import Career, pair_career, player_career
from leagues.statistics.overviews import Overview, overview


def career_of_player(player: Player) -> Career:
    return player_career(played_games(_games_of(player.pk)), player.pk)


def career_of_pair(one: int, other: int) -> Career:
    games = _games_of(one).filter(seats__player=other)
    return pair_career(played_games(games), one, other)


def overview_of(scope: Club | Competition) -> Overview:
    """Kept until the club's next result, because it reads every game."""
    club = scope if isinstance(scope, Club) else scope.club
    key = f"overview:{scope._meta.model_name}:{scope.pk}:{club.results_version}"
    figures: Overview | None = cache.get(key)
    if figures is None:
        games = counted_games(club)
        if isinstance(scope, Competition):
            games = games.filter(match__stage__competition=scope)
        figures = overview(played_games(games))
        cache.set(key, figures, timeout=None)
    return figures


def player_names(club: Club) -> dict[int, str]:
    return dict(club.players.order_by().values_list("pk", "name"))


def _games_of(player: int) -> QuerySet[MatchGame]:
    return MatchGame.objects.filter(seats__player=player, counted=True)
