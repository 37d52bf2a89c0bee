"""Runs the games of matches on behalf of `scoring`."""

from django.http import HttpRequest

from leagues.access import may_read
from leagues.models import MatchGame
from leagues.services.changes import lock_competition
from leagues.services.results import confirm_result, game_changed
from scoring.actors import Actor
from scoring.host import Access, Occasion
from scoring.models import Game


class LeagueHost:
    def lock(self, game: Game) -> None:
        links = MatchGame.objects.filter(game=game)
        lock_competition(links.values_list("match__stage__competition", flat=True).get())

    def may_read(self, game: Game, request: HttpRequest) -> bool:
        return may_read(_link(game).match.stage.competition.club, request)

    def access(self, game: Game, actor: Actor, key: str) -> Access:
        club = _link(game).match.stage.competition.club
        organises = actor.user and club.memberships.filter(user=actor.user).exists()
        return Access.MANAGE if organises else Access.NONE

    def changed(self, game: Game, by: Actor) -> None:
        game_changed(_link(game), by)

    def occasion(self, game: Game) -> Occasion:
        return Occasion(replaced=_link(game).detached)

    def confirm(self, game: Game, by: Actor, *, agreed: bool) -> None:
        confirm_result(_link(game).match, agreed=agreed, by=by)

    def has_next(self, game: Game, key: str) -> bool:
        return False

    def next_game(self, game: Game, key: str) -> Game | None:
        return None


def _link(game: Game) -> MatchGame:
    link = MatchGame.objects.select_related("match__stage__competition__club").get(game=game)
    link.game = game
    return link
