"""Short ways to put results on the board."""

from uuid import uuid4

from leagues.matches.services.results import enter_score, open_games
from scoring.services import record_line
from tests.cast import DESK, meeting


def beat(competition, winner, loser, score=(11, 7)):
    """The first match between two entries goes to the one named first."""
    match = meeting(competition, winner, loser)
    in_order = match.sides.first().name == winner
    enter_score(match, score if in_order else score[::-1], by=DESK)
    return match


def play_round(stage, number, score=(11, 7)):
    """Every match of the round goes to the side listed first."""
    for match in stage.matches.filter(round__number=number, status="ready"):
        enter_score(match, score, by=DESK)


def play_hand(match):
    """The side listed first bids 2 and takes three points to one."""
    game = open_games(match)[0].game
    line = {"bidder": game.sides[0][0], "bid": 2, "taken": [3, 1]}
    record_line(game, line, line_id=uuid4(), after=game.last, by=DESK)
    return game
