"""The routes that do what an organiser's pages do."""

import pytest

from leagues.core.tonight import tonights_date
from leagues.matches.services.results import open_games
from leagues.matches.services.rounds import open_round
from tests.cast import DESK, FIRST_NIGHT, pairs, start
from tests.leagues.nights.scenes import people
from tests.leagues.scores import play_round


@pytest.fixture
def send(api_as, owner):
    """To an address under the competition or, with a leading slash, under the club."""
    api = api_as(owner)

    def send_to(method, path, status=200, **body):
        under = path if path.startswith("/") else f"/competitions/winter/{path}"
        answer = getattr(api, method)(f"/api/v1/clubs/elks{under}", body, format="json")
        assert answer.status_code == status, answer.content
        return answer.json() if answer.content else None

    return send_to


def test_the_treasurers_books(league, send):
    send("get", "fees/1/", 400)
    send("patch", "fees/", entry_fee=1000, night_fee=200)

    assert send("patch", "fees/1/", own_fee=700)["owes"] == 700
    [payment] = send("post", "fees/1/payments/", 201, amount=300)["payments"]
    assert send("put", f"fees/1/paid/{FIRST_NIGHT}/", paid=True)["paid"] == 900
    assert send("put", f"fees/1/paid/{FIRST_NIGHT}/", paid=False)["paid"] == 300
    send("delete", f"fees/2/payments/{payment['id']}/", 404)
    send("delete", f"fees/1/payments/{payment['id']}/", 204)
    assert [send("get", "fees/1/")[key] for key in ("own_fee", "due")] == [700, 900]
    send("delete", "fees/", 204)
    assert send("get", "fees/")["in_use"] is False


def test_points_totals_and_ties(league, send):
    play_round(league.stages.get(), 1)
    order = send("get", "stages/1/ties/")["level"][0][::-1]

    assert send("post", "stages/1/ties/", order=order)["decided"] == [order]
    assert send("get", "standings/")["results"][0]["number"] == order[0]
    assert send("post", "stages/1/ties/", order=order, take_back=True)["decided"] == []
    send("post", "stages/1/ties/", 400, order=[1, 99])

    given = send("post", "entries/1/points/", 201, points=-2, reason="Late")
    total = send("put", "entries/1/totals/2026-02-03/", points=9)
    send("put", "entries/1/totals/0001-01-01/", 400, points=9)
    assert send("get", "entries/1/points/") == {"adjustments": [given], "totals": [total]}
    send("delete", f"entries/1/points/{given['id']}/", 204)
    send("delete", "entries/1/totals/2026-02-03/", 204)
    assert send("get", "entries/1/points/") == {"adjustments": [], "totals": []}


def test_a_stages_settings_change_together_or_not_at_all(league, send):
    changes = {"rules": "smudge", "options": {"target": 15}, "games": 3}

    send("patch", "stages/1/", 400, **changes, ranking={"measure": "luck"})
    assert league.stages.get().games == 1
    stage = send("patch", "stages/1/", **changes, ranking={"drop_worst": 1})

    assert (stage["rules"]["target"], stage["games"], stage["ranking"]["drop_worst"]) == (15, 3, 1)
    assert league.stages.get().preset == "smudge"


def test_the_field_the_schedule_and_the_next_season(league, send):
    assert send("patch", "entries/1/", pinned_table=5)["pinned_table"] == 5
    assert send("put", "stages/1/matches/1/table/", table=3)["tables"] == [3]
    assert send("patch", "stages/1/rounds/3/", date="2026-02-03")["date"] == "2026-02-03"
    send("delete", "entries/4/", 204)
    send("post", "divisions/", 204, divisions=[{"entry": n, "division": "East"} for n in (1, 2)])

    copy = send("post", "copy/", 201, name="Spring")

    entries = send("get", f"/competitions/{copy['slug']}/entries/")["results"]
    assert [entry["places"][0]["division"] for entry in entries] == ["East", "East", ""]
    send("post", "deletion/", 400, name="Spring")
    send("post", "deletion/", 204, name="Winter")
    send("get", "", 404)


def test_a_social_night_from_check_in_to_time(club, send):
    start(club, "social-night", people(5))
    check_ins = f"nights/{tonights_date(club)}/check-ins/"
    ticks = send("post", check_ins, away=[5], everyone=True, walk_ins=[{"players": ["Ida"]}])
    assert ticks == send("get", check_ins) == {"here": [1, 2, 3, 4, 6], "away": [5]}
    send("post", "stages/1/draw/shuffle/", 204)
    draw = send("get", "stages/1/draw/")
    draw["tables"][0][0][0], draw["out"][0] = draw["out"][0], draw["tables"][0][0][0]

    send("post", "stages/1/draw/", 400, **draw | {"out": [5]})
    for _ in range(2):
        assert send("post", "stages/1/draw/", 201, **draw)["number"] == 1

    bye = send("get", "matches/")["results"][1]["sides"][0]["entries"]
    assert [entry["number"] for entry in bye] == draw["out"]
    assert send("post", "stages/1/rounds/1/clock/", step="start")["clock_ends_at"]
    assert send("post", "stages/1/rounds/1/clock/", step="call_time")["time_called"]
    [link] = open_games(club.competitions.get().stages.get().matches.first())
    send("delete", "stages/1/draw/", 204)
    assert send("get", "matches/")["count"] == 0
    key = link.game.key
    send("delete", f"games/{link.game_id}/link/", 204)
    link.game.refresh_from_db()
    assert link.game.key != key


def test_a_tournament_is_set_up_without_being_started(club, send):
    event = start(club, "open-tournament", pairs(4), format="round_robin")

    assert len(send("post", "blind-draw/", 201, names=list("WXYZ"))["entries"]) == 2
    send("post", "pools/", 204, pools=2, deal="entered")
    assert send("patch", "knockout/", double=True, seeds=[3, 1, 2])["seeds"] == [3, 1, 2]
    assert send("patch", "knockout/", order="entered")["seeds"] == [1, 2, 3]

    pools, knockout = event.stages.all()
    assert (pools.matches.filter(status="ready").count(), knockout.status) == (6, "planned")
    assert knockout.handler.is_double
    send("delete", "knockout/", 204)
    assert event.stages.count() == 1


def test_cards_codes_and_links_are_replaced(league, send, client):
    open_round(league.stages.get().rounds.first(), by=DESK)
    cards = send("post", "cards/", count=3)["cards"]
    code, link = f"nights/{FIRST_NIGHT}/code/", "stages/1/matches/1/link/"
    old = [cards[0]["link"], send("get", link)["link"]]

    new = [send("post", "cards/1/revoke/")["link"], send("post", link)["link"]]

    assert [client.get(each).status_code for each in (*old, *new)] == [404, 404, 302, 302]
    assert send("get", "cards/")["cards"][1:] == cards[1:]
    assert send("get", code) != send("post", code)
    league.stages.get().rounds.update(opened_on=FIRST_NIGHT)
    send("post", "cards/play-on/", 204)
    assert client.get(new[0]).status_code == 302


def test_a_clubs_players_rules_and_link(club, send):
    una, oona, vic = send("post", "/players/", 201, names=["Una", "Oona", "Vic"])["players"]
    rules = send("post", "/house-rules/", 201, name="Ours", preset="smudge")["id"]
    key = club.link_key

    assert send("post", f"/players/{oona['id']}/merge/", into=una["id"]) == una
    send("delete", f"/players/{vic['id']}/", 204)
    changed = send("patch", f"/house-rules/{rules}/", options={"target": 15})
    send("delete", f"/house-rules/{rules}/", 204)
    send("put", "/ratings/spread/", spread=200)
    link = send("post", "/private-link/")["link"]

    assert (changed["name"], changed["rules"]["target"]) == ("Ours", 15)
    assert (list(map(str, club.players.all())), club.house_rules.count()) == (["Una"], 0)
    prior = club.rating_prior
    club.refresh_from_db()
    assert (club.link_key in link, key in link, club.rating_prior > prior) == (True, False, True)
