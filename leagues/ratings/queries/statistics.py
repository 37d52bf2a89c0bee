"""Statistics from the database. They are read from the games themselves, and so never lag."""

from collections.abc import Callable
from typing import TypeVar, cast

from django.core.cache import cache
from django.db.models import QuerySet

from leagues.models import Club, Competition, MatchGame, Partnership, Player
from leagues.ratings.queries.finished_games import counted_games, played_games
from leagues.ratings.statistics.careers import Career, pair_career, player_career
from leagues.ratings.statistics.overviews import Overview, overview

Figures = TypeVar("Figures")


def career_of_player(player: Player) -> Career:
    def read() -> Career:
        return player_career(played_games(_games_of(player.pk)), player.pk)

    return _until_next_result(player.club, f"player:{player.pk}", read)


def career_of_pair(pair: Partnership) -> Career:
    one, other = pair.first_id, pair.second_id

    def read() -> Career:
        return pair_career(played_games(_games_of(one).filter(seats__player=other)), one, other)

    return _until_next_result(pair.club, f"pair:{one}:{other}", read)


def overview_of(scope: Club | Competition) -> Overview:
    if isinstance(scope, Club):
        club, name, games = scope, "club", counted_games(scope)
    else:
        club, name = scope.club, f"competition:{scope.pk}"
        games = counted_games(club).filter(match__stage__competition=scope)
    return _until_next_result(club, name, lambda: overview(played_games(games)))


def player_names(club: Club) -> dict[int, str]:
    return dict(club.players.order_by().values_list("pk", "name"))


def _games_of(player: int) -> QuerySet[MatchGame]:
    return MatchGame.objects.filter(seats__player=player, counted=True)


def _until_next_result(club: Club, name: str, read: Callable[[], Figures]) -> Figures:
    version = Club.objects.values_list("results_version", flat=True).get(pk=club.pk)
    return cast(Figures, cache.get_or_set(f"statistics:{club.pk}:{version}:{name}", read, None))
