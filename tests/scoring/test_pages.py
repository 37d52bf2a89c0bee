"""The home page, the plain-form pad and the live page, with no script."""

import re
from uuid import uuid4

import pytest
from django.test import Client

from scoring.actors import Actor
from scoring.engine import PRESETS, resolve_rules
from scoring.engine.simulation import simulate_lines
from scoring.models import Game
from scoring.services import set_seating, start_game
from tests.scoring.conftest import SIDES

pytestmark = pytest.mark.django_db


def start(client, preset="four-point", **fields):
    client.post("/g/new/", {"preset": preset, **fields})
    return Game.objects.latest("created_at")


def submit(client, game, query, **fields):
    game.refresh_from_db()
    sent = {"line_id": uuid4(), "after": game.last or "", **fields}
    response = client.post(f"/g/{game.pk}/form/?{query}", sent)
    game.refresh_from_db()
    return response


def sweep(client, game, bidder=0):
    taken = {f"taken_{bidder}": 4, f"taken_{1 - bidder}": 0}
    return submit(client, game, "kind=count", bidder=bidder, bid=2, **taken)


@pytest.mark.parametrize("preset", PRESETS)
def test_every_preset_starts_with_no_names_and_takes_a_hand(client, preset):
    game = start(client, preset)
    seats = [side[0] for side in game.sides]
    lines = simulate_lines(PRESETS[preset].rules, game.sides, 1)
    hand = next(line for line in lines if "points" in line)
    fields = {f"point_{key}": side for key, side in hand["points"].items() if side is not None}
    fields |= {name: seats.index(hand[name]) for name in ("bidder", "partner") if name in hand}

    submit(client, game, "kind=points", bid=hand.get("bid", ""), **fields)

    assert game.hands_played == 1
    assert "Undo hand 1" in client.get(f"/g/{game.pk}/form/").text


def test_uneven_sides_are_refused_with_the_names_kept(client):
    page = client.post("/g/new/", {"preset": "four-point", "players": "Ann & Cal\nBea"}).text

    assert "same number of players" in page
    assert "Ann &amp; Cal" in page


def test_a_form_sent_twice_adds_one_hand(client):
    game = start(client)
    hand = {"line_id": uuid4(), "bidder": 0, "bid": 2, "taken_0": 3, "taken_1": 1}

    for _ in range(2):
        client.post(f"/g/{game.pk}/form/?kind=count", hand)

    assert Game.objects.get().totals == [3, 1]


def test_a_refusal_is_shown_beside_what_was_entered(client):
    game = start(client)

    page = submit(client, game, "kind=count", bidder=0, bid=2, taken_0=1, taken_1=0).text

    assert "at least 2 points" in page
    assert 'name="taken_0" value="1"' in page


def test_correcting_undoing_and_typing_a_final_score(client):
    game = start(client)
    sweep(client, game)
    first = game.last
    assert 'name="taken_0" value="4"' in client.get(f"/g/{game.pk}/form/?correct={first}").text

    submit(client, game, f"correct={first}", bidder=0, bid=3, taken_0=2, taken_1=2)
    assert game.totals == [-3, 2]
    submit(client, game, "kind=undo", target=first)
    assert game.totals == [0, 0]
    submit(client, game, "kind=final", final_0=11, final_1=12, winner=0)
    assert game.winners == [0]

    history = client.get(game.get_absolute_url()).text
    assert "Correct hand 1 to: Us bid 3" in history
    assert "Undo hand 1" in history
    assert "Phone 1" in history


@pytest.mark.parametrize(("passes", "dealer", "following"), [(0, "Dov", "Ann"), (1, "Ann", "Bea")])
def test_the_plain_form_takes_a_change_of_dealer_and_a_correction_keeps_it(
    client, passes, dealer, following
):
    rules = resolve_rules("four-point", {"all_pass": "next_dealer"})
    game = start_game(rules, SIDES, rules_name="House rules")
    client.get(game.get_scoring_url())
    set_seating(game, game.seating, by=Actor.system("A pad"), dealer_change={"seat": 3, "lines": 0})
    for _ in range(passes):
        submit(client, game, "kind=pass")
    assert f"Dealer: {dealer}" in client.get(game.get_absolute_url()).text

    for query in ("kind=count", "correct={}"):
        query = query.format(game.last)
        page = client.get(f"/g/{game.pk}/form/?{query}").text
        seat = re.search(r'name="dealer" value="(\d)"', page)[1]
        submit(client, game, query, bidder=0, bid=2, taken_0=4, taken_1=0, dealer=seat)

        assert f"Hand 2 · Dealer: {following}" in client.get(game.get_absolute_url()).text


def test_a_watcher_sees_names_as_text_and_cannot_score(client):
    game = start(client, players="<i>Ann\nBea")
    sweep(client, game)
    watcher = Client()

    page = watcher.get(game.get_absolute_url()).text

    assert "&lt;i&gt;Ann bid 2" in page
    assert "<i>" not in page
    assert "<polyline" in page
    assert game.key not in page
    assert sweep(watcher, game).status_code == 403
    assert watcher.get(f"/g/{game.pk}/share/").status_code == 403
    assert game.hands_played == 1


def test_the_live_page_is_sent_again_only_after_a_change(client):
    game = start(client)
    url = f"/g/{game.pk}/live/"
    seen = {"If-None-Match": client.get(url)["ETag"]}
    assert client.get(url, headers=seen).status_code == 304

    sweep(client, game)

    assert "Us bid 2" in client.get(url, headers=seen).text


def test_the_link_lets_a_second_phone_in_until_it_is_revoked(client):
    game, second = start(client), Client()
    link = game.get_scoring_url()
    assert second.get(link).url == f"/g/{game.pk}/pad/"
    sweep(second, game)

    client.post(f"/g/{game.pk}/revoke/")

    assert sweep(second, game).status_code == second.get(link).status_code == 403
    sweep(client, game)
    assert game.totals == [8, 0]


def test_both_phones_get_the_same_rematch_and_the_home_page_keeps_the_tally(client):
    game, second = start(client), Client()
    second.get(game.get_scoring_url())
    for _ in range(3):
        sweep(client, game, bidder=1)

    pads = {phone.post(f"/g/{game.pk}/next/").url for phone in (client, second)}

    rematch = Game.objects.exclude(pk=game.pk).get()
    assert pads == {f"/g/{rematch.pk}/pad/"}
    assert rematch.seating == [1, 0]
    assert "Games won: Us 0, Them 1" in re.sub("</?b>", "", second.get("/").text)
    assert str(game.pk) not in Client().get("/").text


def test_the_home_page_reaches_every_game_of_the_phone(client):
    games = {str(start(client, players=f"Ann {n}\nBea").pk) for n in range(12)}

    first = client.get("/").text
    second = client.get("/" + re.search(r'href="([^"#]+)#games">Older games', first)[1]).text

    assert sorted(re.findall(r'data-game="([^"]+)"', first + second)) == sorted(games)
    assert "Older games" not in second


def test_the_pads_shell_can_be_kept_by_the_browser_alone(client):
    response = client.get(f"/g/{start(client).pk}/pad/")

    assert "private" in response["Cache-Control"]
    assert "Cookie" not in response.get("Vary", "")
