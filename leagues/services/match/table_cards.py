"""Table cards, the night's code and a match's link: opening their games, and revoking them."""

from leagues.days import day_name
from leagues.doors import Place
from leagues.models import Competition, Match, Night, Table
from leagues.models.nights import new_code
from leagues.services.changes import changing
from leagues.services.log import log, match_words
from leagues.services.match.matches import games_of
from leagues.services.match.results import open_games
from leagues.services.season.rounds import tables_up_to
from scoring.actors import Actor
from scoring.keys import new_key
from scoring.models import Game


def game_at(place: Place) -> Game | None:
    """The game to play at this place, started if need be, or else the last one played there."""
    links = [*games_of(place.match), *open_games(place.match)]
    return next((link.game for link in reversed(links) if link.board == place.board), None)


def add_tables(competition: Competition, count: int) -> None:
    with changing(competition):
        tables_up_to(competition, count)


def revoke_card(table: Table, *, by: Actor) -> None:
    with changing(table.competition):
        table.key = new_key()
        table.save(update_fields=["key"])
        log(table.competition, by, f"Revoked the card of {table}.")


def revoke_code(night: Night, *, by: Actor) -> None:
    with changing(night.competition):
        night.code = new_code()
        night.save(update_fields=["code"])
        log(night.competition, by, f"Changed the code for {day_name(night.date)}.")


def revoke_link(match: Match, *, by: Actor) -> None:
    with changing(match.stage.competition):
        match.key = new_key()
        match.save(update_fields=["key"])
        log(match.stage.competition, by, *match_words(match), ": link revoked.")
