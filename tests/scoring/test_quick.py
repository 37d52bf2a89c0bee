from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from pitchleague.tasks import cleanup
from scoring.engine import resolve_rules
from scoring.models import Game
from scoring.quick import tally
from scoring.services import start_game
from scoring.services.games import start_rematch
from tests.scoring.conftest import SIDES, Phone

pytestmark = pytest.mark.django_db


def test_the_tally_counts_a_shared_win_for_each_winner_and_a_draw_for_nobody():
    game = start_game(resolve_rules("call-partner"), [[n] for n in "ABCDE"], rules_name="Pitch")
    for days_ago, winners in [(3, [0, 2]), (2, [0, 1, 2, 3, 4]), (1, [2])]:
        game.winners, game.created_at = winners, timezone.now() - timedelta(days=days_ago)
        game.save()
        game = start_rematch(game)
    game.winners = [2, 4]

    assert tally(game) == [("A", 1), ("B", 0), ("C", 3), ("D", 0), ("E", 1)]


def test_only_quick_games_that_never_had_a_line_go_after_30_days(client, monkeypatch):
    monkeypatch.setattr("pitchleague.tasks.copy_database_daily", lambda: None)

    def made(days_ago, hosted=False):
        game = start_game(resolve_rules("four-point"), SIDES, rules_name="Pitch", hosted=hosted)
        game.created_at = timezone.now() - timedelta(days=days_ago)
        game.save()
        return game

    unplayed, recent, undone, clubs = made(31), made(29), made(400), made(400, hosted=True)
    Phone(unplayed, "opened it")
    phone = Phone(undone, "played")
    phone.bid("Ann", 2, 4, 0)
    phone.send({"undo": str(phone.last)})

    cleanup()

    assert set(Game.objects.all()) == {recent, undone, clubs}
    assert client.get(f"/g/{unplayed.pk}/pad/").status_code == 200


def test_the_new_game_form_remembers_this_phones_names_and_each_presets_house_rules(client):
    rules = resolve_rules("auction", {"target": 21})
    client.get(start_game(rules, SIDES, rules_name="Auction Pitch").get_scoring_url())

    def shown(query, phone=client):
        context = phone.get(f"/g/new/?preset={query}").context
        return context["form"]["players"].value(), context["house"]["target"].value()

    client.post("/g/new/", {"preset": "auction"})
    plain = Game.objects.exclude(rules__target=21).get()

    assert plain.sides == [["Us"], ["Them"]]
    assert shown("auction") == ("Ann & Cal\nBea & Dov", 21)
    assert shown("four-point") == ("Ann & Cal\nBea & Dov", 11)
    assert shown("auction&afresh") == shown("auction", Client()) == ("", 11)
