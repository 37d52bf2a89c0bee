from datetime import timedelta

import pytest
from django.utils import timezone

from pitchleague.tasks import keep_house
from scoring.engine import resolve_rules
from scoring.models import Game
from scoring.services import start_game
from tests.scoring.conftest import SIDES, Phone

pytestmark = pytest.mark.django_db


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

    keep_house()

    assert set(Game.objects.all()) == {recent, undone, clubs}
    assert client.get(f"/g/{unplayed.pk}/pad/").status_code == 200
