"""Runs the games of matches on behalf of `scoring`."""

from django.http import HttpRequest
from django.urls import reverse
from django.utils.crypto import constant_time_compare

from leagues.access import may_read
from leagues.doors import Place, door_for, has_game_besides, open_by_card, open_by_link
from leagues.models import Match, MatchGame
from leagues.services.changes import lock_competition
from leagues.services.match.matches import games_wanted
from leagues.services.match.results import confirm_result, game_changed
from leagues.services.match.table_cards import game_at
from scoring.actors import Actor
from scoring.host import Access, Confirmation, Link, Occasion
from scoring.models import Game
from scoring.services.access import is_key_of

# Every hand and every poll of a pad reads these, and Django's time goes by the column.
_COLUMNS = {
    "": "game board number counted detached",
    "table__": "number key",
    "match__": "night number table status confirmation key own_games own_decided_by",
    "match__round__": "night number title status time_called",
    "match__stage__": "format games decided_by tables_per_match",
    "match__stage__competition__": "slug archived asks_confirmation version",
    "match__stage__competition__club__": "slug visibility link_key time_zone",
}
_LINKS = (
    MatchGame.objects.select_related("table", "match__round", "match__stage__competition__club")
    .only(*(path + name for path, names in _COLUMNS.items() for name in names.split()))
    .order_by()
)


class LeagueHost:
    """A game whose match has been deleted is closed to everybody."""

    def lock(self, game: Game) -> None:
        # Read before queueing for the lock, so that the tables behind this one do not wait for it.
        if link := _read_link(game):
            competition = link.match.stage.competition
            if lock_competition(competition.pk) != competition.version:
                _read_link(game)

    def may_read(self, game: Game, request: HttpRequest) -> bool:
        link = _link(game)
        return link is not None and may_read(link.match.stage.competition.club, request)

    def access(self, game: Game, actor: Actor, key: str) -> Access:
        if (link := _link(game)) is None:
            return Access.NONE
        match, competition = link.match, link.match.stage.competition
        if actor.user and competition.club.memberships.filter(user=actor.user).exists():
            return Access.MANAGE
        if _is_own_key(link, key):
            is_open = open_by_link(match)
        elif link.detached and is_key_of(game, key):
            is_open = False  # The link of a match that has left the draw.
        elif actor.key:
            # A card is shown at its table, where the phone is let in. Sent with a request, it
            # would let a photograph reach games that it was never shown.
            return Access.NONE
        elif _is_own_card(link, key) or door_for(key, competition):
            is_open = open_by_card(match)
        else:
            return Access.NONE
        return (
            Access.SCORE if is_open and not (link.detached or match.confirmation) else Access.LATE
        )

    def changed(self, game: Game, by: Actor) -> None:
        if link := _link(game):
            game_changed(link, by)

    def occasion(self, game: Game) -> Occasion:
        if (link := _link(game)) is None:
            return Occasion(replaced=True)
        match, competition = link.match, link.match.stage.competition
        number = f"Game {link.number}" if games_wanted(match) > 1 or link.number > 1 else None
        # A game that was set aside may be filed under a match of another round.
        place = (link.table,) if link.detached else (match.round, link.table, number)
        return Occasion(
            place=" · ".join(str(part) for part in place if part),
            links=(
                Link("Standings", competition.get_absolute_url()),
                Link("My night", reverse("my-night", args=competition.address)),
            ),
            confirmation=Confirmation.NOT_ASKED if link.detached else _confirmation(match),
            time_called=bool(match.round and match.round.time_called),
            replaced=link.detached,
        )

    def confirm(self, game: Game, by: Actor, *, agreed: bool) -> None:
        link = _link(game)
        if link and not link.detached and link.match.finished:
            confirm_result(link.match, agreed=agreed, by=by)

    def has_next(self, game: Game, key: str) -> bool:
        link = _link(game)
        place = _place(link, key) if link else None
        return bool(link and place and has_game_besides(place, link))

    def next_game(self, game: Game, key: str) -> Game | None:
        link = _link(game)
        place = _place(link, key) if link else None
        return game_at(place) if place else None


def _link(game: Game) -> MatchGame | None:
    """Read once for each game in hand, and again whenever it is locked."""
    link: MatchGame | None = vars(game).get("_link")
    return link or _read_link(game)


def _read_link(game: Game) -> MatchGame | None:
    link = vars(game)["_link"] = next(iter(_LINKS.filter(game=game)), None)
    if link:
        link.game = game
    return link


def _is_own_key(link: MatchGame, key: str) -> bool:
    return constant_time_compare(key, link.match.key)


def _is_own_card(link: MatchGame, key: str) -> bool:
    return link.table is not None and constant_time_compare(key, link.table.key)


def _place(link: MatchGame, key: str) -> Place | None:
    """Where the key leads now. An organiser has none, and stays with the match."""
    if not key or (_is_own_key(link, key) and open_by_link(link.match)):
        return Place(link.match, link.board)
    door = door_for(key, link.match.stage.competition)
    return door.place() if door else None


def _confirmation(match: Match) -> Confirmation:
    asks = match.stage.competition.asks_confirmation or match.stage.is_bracket
    if not (asks and match.finished):
        return Confirmation.NOT_ASKED
    return Confirmation(match.confirmation or Confirmation.WANTED)
