from uuid import uuid4

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from leagues.matches.services.results import enter_score
from tests.cast import DESK, pairs, scheduled, start

CLUB = "/api/v1/clubs/elks/"
LEAGUE = f"{CLUB}competitions/winter/"
MATCH = f"{LEAGUE}stages/1/matches/1/"


@pytest.fixture
def organiser(api_as, owner):
    return api_as(owner)


def leaders(api):
    rows = api.get(f"{LEAGUE}standings/").json()["results"]
    return [(row["name"], row["won"], row["points_for"]) for row in rows if row["won"]]


def test_a_league_night_through_the_api_alone(organiser, api):
    organiser.post("/api/v1/clubs/", {"name": "Elks", "time_zone": "America/Chicago"})
    house = {"name": "Ours", "preset": "four-point", "options": {"target": 7}}
    organiser.post(f"{CLUB}house-rules/", house)
    entries = [{"players": ["Ann", "Cal"]}, {"players": ["Bea", "Dov"], "team_name": "Aces"}]
    league = {"name": "Winter", "template": "weekly-league", "rules": "Ours", "entries": entries}
    organiser.post(f"{CLUB}competitions/", league)
    drawn = organiser.post(f"{LEAGUE}stages/1/rounds/", {"date": "2027-01-05", "cycles": 2})
    assert [each["date"] for each in drawn.json()["rounds"]] == ["2027-01-05", "2027-01-12"]

    [game] = organiser.post(f"{MATCH}games/").json()["games"]
    last = None
    for _ in range(2):
        line = {
            "bidder": "Ann",
            "bid": 4,
            "points": dict.fromkeys(["high", "low", "jack", "game"], 0),
        }
        hand = {"id": str(uuid4()), "after": last, "line": line}
        organiser.post(f"/api/v1/games/{game['id']}/hands/", hand)
        last = hand["id"]

    assert leaders(api) == [("Ann & Cal", 1, 8)]


def test_a_score_is_typed_corrected_forfeited_and_reset(organiser, api, league):
    first, second = (side["entries"][0]["name"] for side in api.get(MATCH).json()["sides"])

    [game] = organiser.post(f"{MATCH}score/", {"totals": [11, 7]}).json()["games"]
    assert leaders(api) == [(first, 1, 11)]
    organiser.post(f"{MATCH}score/", {"totals": [12, 11], "winner": 1, "game": game["id"]})
    assert leaders(api) == [(second, 1, 11)]
    organiser.post(f"{MATCH}forfeit/", {"sides": [1]})
    assert leaders(api) == [(first, 1, 0)]
    assert organiser.post(f"{MATCH}reset/").json()["status"] == "ready"
    assert leaders(api) == []


def test_a_social_night_is_drawn_one_round_at_a_time(organiser, club):
    start(club, "social-night", list("ABCDE"))

    rounds = organiser.post(f"{LEAGUE}stages/1/rounds/", {}).json()["rounds"]
    closed = organiser.put(f"{LEAGUE}stages/1/rounds/1/state/", {"open": False}).json()

    assert ([each["status"] for each in rounds], closed["status"]) == (["open"], "closed")


def test_entries_are_added_withdrawn_and_brought_back(organiser, league):
    added = organiser.post(f"{LEAGUE}entries/", {"entries": [{"players": ["Ivy", "Jon"]}]}).json()
    assert added["entries"][0]["number"] == 5

    left = organiser.put(f"{LEAGUE}entries/5/withdrawal/", {}).json()
    assert left["places"][0]["withdrawn_from"] == 1

    organiser.delete(f"{LEAGUE}entries/5/withdrawal/")
    assert len(organiser.get(f"{LEAGUE}matches/?entry=5&status=ready").json()["results"]) == 4


def test_contact_details_are_for_organisers_alone(organiser, api, club):
    [ann] = organiser.post(f"{CLUB}players/", {"names": ["Ann"]}).json()["players"]
    organiser.patch(f"{CLUB}players/{ann['id']}/", {"phone": "555 0100"})

    assert organiser.get(f"{CLUB}players/").json()["results"][0]["phone"] == "555 0100"
    assert api.get(f"{CLUB}players/").json()["results"] == [
        {"id": ann["id"], "name": "Ann", "retired": False}
    ]


@pytest.mark.parametrize(
    ("path", "body", "code", "words"),
    [
        (f"{MATCH}score/", {"totals": [9, 7]}, "impossible_score", "11"),
        (f"{MATCH}score/", {"totals": "many"}, "invalid", "totals"),
        (f"{LEAGUE}entries/", {"entries": [{"players": ["Ann", "Zed"]}]}, "invalid", "twice"),
        (f"{CLUB}partnerships/", {"names": ["Zed", "zed"]}, "invalid", "named twice"),
        (f"{LEAGUE}stages/1/rounds/", {"date": "9999-12-31"}, "invalid", "Check the year"),
        ("/api/v1/clubs/", {"name": "X", "time_zone": "Mars"}, "invalid", "not a time zone"),
        (
            f"{CLUB}competitions/",
            {"name": "X", "template": "knockout", "rules": "4"},
            "bad_rules",
            "no preset",
        ),
    ],
)
def test_a_refusal_has_the_one_shape_and_names_the_cause(
    organiser, league, path, body, code, words
):
    response = organiser.post(path, body)

    assert (response.status_code, response.json()["error"]["code"]) == (400, code)
    assert words in response.json()["error"]["message"]


def test_no_list_takes_more_queries_for_more_rows(organiser, club):
    def queries(size):
        league = scheduled(start(club, names=pairs(size), name=f"Of {size}"))
        for match in league.stages.first().matches.filter(round__number=1):
            enter_score(match, [11, 3], by=DESK)
        under = f"{CLUB}competitions/{league.slug}/"
        paths = [CLUB + end for end in ("players/", "partnerships/", "competitions/")]
        paths += [under + end for end in ("entries/", "matches/", "standings/", "stages/1/rounds/")]
        counts = []
        for path in paths:
            with CaptureQueriesContext(connection) as captured:
                assert organiser.get(path).json()["results"]
            counts.append(len(captured))
        return counts

    assert queries(2) == queries(6)
