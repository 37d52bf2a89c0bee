import sqlite3
from uuid import uuid4

import pytest
from django.db import connection

from leagues.models import Entry, Player, RosterPlace
from scoring.engine import PRESETS
from scoring.models import Game
from scoring.services import start_game
from tests.cast import start


@pytest.fixture
def few_parameters(db):
    """Builds of SQLite differ in how many they take."""
    if connection.vendor != "sqlite":
        yield
        return
    usual = connection.connection.setlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER, 999)
    yield
    connection.connection.setlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER, usual)


def test_a_prefetch_takes_any_number_of_rows(club, few_parameters):
    entry = start(club, "open-play", ["Ann"]).entries.get()
    players = Player.objects.bulk_create(Player(club=club, name=f"P{n}") for n in range(1_100))
    RosterPlace.objects.bulk_create(
        RosterPlace(entry=entry, player=player, position=n) for n, player in enumerate(players, 1)
    )

    loaded = Entry.objects.prefetch_related("roster__player").get()

    assert loaded.players[1:] == players


def test_a_long_list_finds_what_a_short_one_does(club, few_parameters):
    names = ["Zoë", 'The "Ace" \\ 100%s', "007", "🂡"]
    Player.objects.bulk_create(Player(club=club, name=name) for name in [*names, "7"])
    game = start_game(PRESETS["four-point"].rules, [["Ann"], ["Bea"]], rules_name="Pitch")
    wanted = [*names, None, *(f"Nobody {n}" for n in range(1_100))]

    assert {player.name for player in club.players.filter(name__in=wanted)} == set(names)
    assert club.players.exclude(name__in=wanted).get().name == "7"
    assert Game.objects.get(pk__in=[game.pk, *(uuid4() for _ in range(1_100))]) == game
