"""The server's side of a game that a phone started with no signal."""

from datetime import timedelta
from uuid import UUID, uuid4

import pytest
from django.test import Client
from django.utils import timezone

from pitchleague.plumbing import throttles
from scoring.models import Game
from tests.scoring.conftest import SIDES

pytestmark = pytest.mark.django_db

ID = UUID("0a0a0a0a-0a0a-8a0a-8a0a-0a0a0a0a0a0a")
BODY = {"key": "a" * 32, "rules": "four-point", "sides": SIDES, "seating": [1, 2, 3, 0]}


def start(phone, game_id=ID, **changes):
    url = f"/api/v1/games/{game_id}/start/"
    return phone.post(url, BODY | changes, content_type="application/json").status_code


def access(phone, game_id=ID):
    return phone.get(f"/g/{game_id}/pad/state/").json()["access"]


def test_a_game_is_made_once_even_if_the_answer_and_its_cookie_were_lost(client):
    assert start(Client()) == 201
    assert [start(client, sides=[["X"], ["Y"]]), start(client)] == [200, 200]

    game = Game.objects.get()
    assert (game.pk, game.sides, game.seating, game.series) == (ID, SIDES, [1, 2, 3, 0], ID)
    assert access(client) == "manage"


@pytest.mark.parametrize(("age", "days"), [(2 * 86_400, 2), (-86_400, 0), (1e30, 365)])
def test_a_game_is_dated_by_its_age_whatever_the_phones_clock_did(client, age, days):
    before = timezone.now()

    assert start(client, age=age) == 201

    assert before <= Game.objects.get().created_at + timedelta(days) <= timezone.now()


def test_a_rematch_is_never_dated_before_the_game_that_it_follows(client, game):
    client.get(game.get_scoring_url())

    start(client, follows=game.pk, age=86_400)

    assert Game.objects.get(pk=ID).created_at > game.created_at


def test_an_id_that_is_in_use_or_could_be_the_servers_cannot_be_claimed(client, game):
    start(Client())

    assert start(client, key="b" * 32) == start(client, game.pk) == start(client, uuid4()) == 403
    assert access(client) == access(client, game.pk) == "none"
    assert (Game.objects.count(), Game.objects.get(pk=ID).key) == (2, BODY["key"])


def test_a_revoked_key_does_not_get_back_in(client):
    second = Client()
    start(client)
    start(second)

    client.post(f"/g/{ID}/revoke/")

    assert (start(second), access(second), start(client)) == (403, "none", 200)


@pytest.mark.parametrize("scores_it", [True, False])
def test_a_rematch_joins_the_series_only_of_a_game_that_the_phone_scores(client, game, scores_it):
    if scores_it:
        client.get(game.get_scoring_url())

    assert [start(client, follows=game.pk) for _ in range(2)] == [201, 200]

    rematch = Game.objects.get(pk=ID)
    expected = (game.series, game.key) if scores_it else (ID, BODY["key"])
    assert (rematch.series, rematch.key) == expected


@pytest.mark.parametrize(
    "fault", [{"key": "short"}, {"seating": [0, 0, 1, 2]}, {"sides": [["Ann"]]}, {"rules": {}}]
)
def test_a_bad_game_leaves_nothing_behind(client, fault):
    assert start(client, **fault) == 400
    assert not Game.objects.exists()


def test_it_is_throttled(client, monkeypatch):
    monkeypatch.setattr(throttles, "ANONYMOUS_WRITES", throttles.RateLimit("none", 0, 60))

    assert start(client) == 429
    assert not Game.objects.exists()
