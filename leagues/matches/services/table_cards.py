"""Table cards, the night's code and a match's link: opening their games, and revoking them."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from leagues.core.log import log, log_match
from leagues.core.tonight import day_name, tonights_date
from leagues.core.writes import competition_write, save_fields
from leagues.matches.services.matches import games_of
from leagues.matches.services.results import open_games
from leagues.matches.services.rounds import tables_up_to
from leagues.matches.table_keys import Place, left_unfinished
from leagues.models import Competition, Match, MatchGame, Night, Table
from leagues.models.nights import new_code
from scoring.actors import Actor
from scoring.keys import new_key
from scoring.models import Game, Scorer


def game_at(place: Place) -> Game | None:
    """The game to play at this place, started if need be, or else the last one played there."""
    # The match's earlier games are read only if it has none to play here.
    for load in (open_games, games_of):
        if here := [link for link in load(place.match) if link.board == place.board]:
            return here[-1].game
    return None


def add_tables(competition: Competition, count: int) -> None:
    with competition_write(competition):
        tables_up_to(competition, count)


def play_on_tonight(competition: Competition, *, by: Actor) -> None:
    """Let the cards open the rounds that an earlier night left unfinished."""
    with competition_write(competition):
        tonight = tonights_date(competition.club)
        if left_unfinished(competition).update(opened_on=tonight):
            log(competition, by, f"Let the cards open unfinished rounds on {day_name(tonight)}.")


def revoke_card(table: Table, *, by: Actor) -> None:
    with competition_write(table.competition, even_if_over=True):
        save_fields(table, key=new_key())
        log(table.competition, by, f"Revoked the card of {table}.")


def revoke_code(night: Night, *, by: Actor) -> None:
    with competition_write(night.competition, even_if_over=True):
        save_fields(night, code=new_code())
        log(night.competition, by, f"Changed the code for {day_name(night.date)}.")


def revoke_link(match: Match, *, by: Actor) -> None:
    with competition_write(match.stage.competition, even_if_over=True):
        save_fields(match, key=new_key())
        Game.objects.filter(link__match=match, link__detached=True).update(key=new_key())
        log_match(match, by, ": link revoked.")


def set_aside_games(competition: Competition) -> QuerySet[MatchGame]:
    """Those with something on their sheet, or that a removed match's link `still_opens`."""
    by_link = Scorer.objects.filter(game=OuterRef("game"), key=OuterRef("game__key"))
    links = competition.games.filter(detached=True).annotate(still_opens=Exists(by_link))
    return links.filter(Q(still_opens=True) | Q(match=None, game__last__isnull=False))


def revoke_removed_link(link: MatchGame, *, by: Actor) -> None:
    """End the link of a match that has left the draw, for every game that it opened."""
    with competition_write(link.competition, even_if_over=True):
        games = Game.objects.filter(link__competition=link.competition, key=link.game.key)
        if games.update(key=new_key()):
            log(link.competition, by, "Revoked the link of a removed match.")
