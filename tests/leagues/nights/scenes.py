"""Short ways to set up and play a night that is drawn in the hall."""

from random import Random

from leagues.competitions.queries import draws_of
from leagues.core.tonight import tonights_date
from leagues.matches.services.results import open_games
from leagues.nights.services.draws import draw_next_round
from leagues.nights.services.options import options_of, set_options
from leagues.nights.services.slips import Slip, enter_slip
from scoring.engine.simulation import simulate_game
from scoring.sheets import rules_of
from tests.cast import DESK, start


def people(count):
    return [f"Player {number:02}" for number in range(1, count + 1)]


def gather(club, count, template="social-night", preset="four-point", **options):
    """The stage of a competition of players on their own, with a known seed and no rounds."""
    stage = start(club, template, people(count), preset).stages.get()
    stage.draw_seed = 1
    stage.save()
    if options:
        arrange(stage, **options)
    return stage


def arrange(stage, **options):
    changed = options_of(stage).model_copy(update=options)
    set_options(stage, changed, hands=stage.rule_set.hands, by=DESK)


def draw_round(stage):
    return draw_next_round(stage, tonights_date(stage.competition.club), by=DESK)


def published(stage):
    return draws_of(stage.rounds.all())


def play_out(matches, seed=1):
    """Play each match's games by their own rules, and hand in the slips."""
    chance = Random(seed)
    for match in matches.exclude(status="finished"):
        while links := open_games(match):
            for link in links:
                board = simulate_game(rules_of(link.game), link.game.sides, chance)
                winners = board.outcome.winners
                winner = None if winners[1:] else winners[0]
                enter_slip(match, Slip(board.totals, link.board, link.number, winner), by=DESK)
