"""The documented limits, met from outside: the last one that fits is taken, and the next is not."""

from uuid import uuid4

import pytest

from leagues.models import Entry, Match, Player
from tests.cast import pairs, start

PLAYERS = "/api/v1/clubs/elks/players/"


@pytest.fixture
def organiser(api_as, owner, club):
    return api_as(owner)


def refusal(response):
    assert response.status_code == 400
    return response.json()["error"]["message"]


def test_a_name_has_100_characters(organiser, club):
    organiser.post(PLAYERS, {"names": ["A" * 100]})

    assert "100 characters" in refusal(organiser.post(PLAYERS, {"names": ["Bea", "B" * 101]}))
    assert [player.name for player in club.players.all()] == ["A" * 100]


def test_a_club_has_5000_players(organiser, club):
    Player.objects.bulk_create(Player(club=club, name=f"Player {n}") for n in range(4_999))
    organiser.post(PLAYERS, {"names": ["Ann"]})

    assert "5,000" in refusal(organiser.post(PLAYERS, {"names": ["Bea"]}))
    assert club.players.count() == 5_000


def test_a_competition_has_1024_entries(organiser, club):
    start(club, "open-play", names=[f"Player {n}" for n in range(1_023)])

    def enter(name):
        path = "/api/v1/clubs/elks/competitions/winter/entries/"
        return organiser.post(path, {"entries": [{"players": [name]}]})

    enter("Ann")

    assert "1,024" in refusal(enter("Bea"))
    assert Entry.objects.count() == 1_024
    assert not club.players.filter(name="Bea").exists()


def test_a_schedule_of_over_20000_matches_is_refused_before_it_is_drawn(
    organiser, club, monkeypatch
):
    """test_pages_at_the_limits.py draws one that fits."""
    start(club, names=pairs(201))
    monkeypatch.delattr("leagues.competitions.services.schedule.rest_of_season")

    drawn = organiser.post("/api/v1/clubs/elks/competitions/winter/stages/1/rounds/", {})

    assert "20,100 matches, and a schedule holds 20,000" in refusal(drawn)
    assert not Match.objects.exists()


def test_a_match_has_15_games(organiser, club):
    def create(games):
        answers = {"name": f"Best of {games}", "template": "weekly-league", "games": games}
        return organiser.post("/api/v1/clubs/elks/competitions/", answers)

    assert create(15).status_code == 201
    assert "15" in refusal(create(16))


def test_a_game_has_500_lines(api, db):
    def score(lines):
        sides = [["Ann"], ["Bea"]]
        document = {"rules": "four-point", "sides": sides, "hands": [{"adjust": [0, -1]}] * lines}
        return api.post("/api/v1/score/", document)

    assert score(500).json()["totals"] == [0, -500]
    assert "500" in refusal(score(501))


@pytest.mark.drill
def test_a_phone_can_send_the_longest_game_at_once(api, db):
    game = api.post("/api/v1/games/", {"rules": "four-point", "sides": [["Ann"], ["Bea"]]}).json()
    api.credentials(HTTP_X_SCORING_KEY=game["key"])

    def send(after):
        line = {"id": uuid4(), "after": after, "line": {"adjust": [0, -1]}}
        return api.post(f"/api/v1/games/{game['id']}/hands/", line)

    for _ in range(500):
        game = send(game["last"]).json()

    assert game["totals"] == [0, -500]
    assert "500" in refusal(send(game["last"]))
