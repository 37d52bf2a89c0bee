from uuid import uuid4

import pytest

from scoring.actors import Actor
from scoring.engine import resolve_rules
from scoring.services import record_line, start_game
from scoring.services.access import admit

SIDES = [["Ann", "Cal"], ["Bea", "Dov"]]


class Phone:
    """Keeps its own idea of the newest line, as a phone with no signal does."""

    def __init__(self, game, name):
        self.game, self.actor, self.last = game, Actor(phone=name), game.last
        admit(game, name, game.key)

    def send(self, line):
        after, self.last = self.last, uuid4()
        return record_line(self.game, line, line_id=self.last, after=after, by=self.actor).receipt

    def bid(self, bidder, bid, *taken):
        return self.send({"bidder": bidder, "bid": bid, "taken": list(taken)})

    def catch_up(self):
        self.last = self.game.last


@pytest.fixture
def game(db):
    return start_game(resolve_rules("four-point"), SIDES, rules_name="Four-point Pitch")


@pytest.fixture
def phone(game):
    return Phone(game, "first")


@pytest.fixture
def other_phone(game, phone):
    return Phone(game, "second")
