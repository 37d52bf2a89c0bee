import pytest

from leagues.clubs.services.clubs import create_club
from leagues.ratings.services import catch_up
from tests.leagues.scores import beat

RATINGS = "/api/v1/clubs/elks/ratings/"
AFTER_ONE_WIN = {"rating": 1508, "low": 1377, "high": 1639, "games": 1, "provisional": True}


@pytest.fixture
def ann(club, league):
    beat(league, "Ann & Cal", "Bea & Dov", (11, 3))
    catch_up(club.pk)
    return club.players.get(name="Ann").pk


def test_the_ladder_is_paged_and_says_when_it_lags(api, league, ann):
    page = api.get(RATINGS, {"page_size": 1}).json()
    assert page["results"] == [{"rank": 1, "name": "Ann", "players": [ann], **AFTER_ONE_WIN}]
    assert (page["count"], page["lagging"]) == (4, False)

    beat(league, "Eve & Fay", "Gus & Hal")

    assert api.get(RATINGS).json()["lagging"] is True


def test_pairs_have_a_ladder(api, ann):
    rows = api.get(f"{RATINGS}pairs/").json()["results"]

    assert [(row["name"], row["rating"]) for row in rows] == [
        ("Ann & Cal", 1515),
        ("Bea & Dov", 1485),
    ]


def test_a_history_is_read_through_the_players_own_club(api, owner, ann):
    create_club("Moose", owner=owner)

    assert api.get(f"{RATINGS}{ann}/").json()["results"] == [
        {"date": "2026-01-20", **AFTER_ONE_WIN}
    ]
    assert api.get(f"/api/v1/clubs/moose/ratings/{ann}/").json()["error"]["code"] == "not_found"


def test_a_private_clubs_ratings_need_its_link_or_an_organiser(
    api, api_as, club, owner, outsider, ann
):
    club.visibility = "link"
    club.save(update_fields=["visibility"])

    assert [client.get(RATINGS).status_code for client in (api, api_as(outsider))] == [404, 404]
    assert api_as(owner).get(RATINGS).json()["count"] == 4
    assert api.get(RATINGS, {"key": club.link_key}).json()["count"] == 4
