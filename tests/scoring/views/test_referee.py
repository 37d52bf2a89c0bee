import json
import re
from html import unescape
from random import Random
from urllib.parse import unquote

import pytest
from django.utils.html import strip_tags

from scoring.engine import PRESETS, resolve_rules
from scoring.engine.cards import EVERY_CARD
from scoring.services import start_game
from tests.scoring.conftest import SIDES
from tests.scoring.engine.dealer import play_a_hand
from tests.scoring.engine.tables import NAMES, usual_table

TRUMPED = "AH.2H.3H.4H.KD.5H.2D.3D.9S.2S.3S.4S.8S.5S.6S.7S.4D.5D.6D.7D.2C.3C.4C.5C"
BID = {"about": "hand", "bidder": "Player 1", "bid": 2}


def said(response):
    """What the page announces."""
    found = re.search(r"<(\w+) data-say[^>]*>(.*?)</\1>", response.text, re.DOTALL)
    return " ".join(unescape(strip_tags(found[2])).split())


def kept_cards(response):
    return re.search(r'name="cards" value="([^"]*)"', response.text)[1]


def handed_over(response):
    return json.loads(unquote(re.search(r'/pad/#line=([^"]+)"', response.text)[1]))


@pytest.mark.parametrize(
    ("rules", "verdict"), [("ten-point", "The J♦ takes it."), ("four-point", "The 10♥ takes it.")]
)
def test_one_trick_is_ruled_by_the_chosen_game(client, rules, verdict):
    asked = {"rules": rules, "trump": "H", "cards": "10H.AS", "tap": "JD"}

    assert said(client.get("/referee/", asked)).startswith(verdict)


@pytest.mark.parametrize(
    ("cards", "tap", "kept", "words"),
    [
        ("AS.KS", "undo", "AS", "next card"),
        ("AS.KS", "keep_0", "", "Choose trump"),
        ("AS", "AS", "AS", "played more than once"),
        ("AS", "HJ", "AS", "has no high joker"),
        ("AS", "out", "AS", "everybody plays a card"),
        ("AS.<b>", "", "", "“<b>” is not a card"),
        (".".join(EVERY_CARD[:8]), "2C", ".".join(EVERY_CARD[:8]), "no room"),
    ],
)
def test_a_tap_that_cannot_be_keeps_the_cards_and_says_why(client, cards, tap, kept, words):
    response = client.get("/referee/", {"cards": cards, "tap": tap})

    assert kept_cards(response) == kept
    assert words in said(response)


def test_the_winner_of_a_trick_is_asked_to_lead(client):
    response = client.get("/referee/", {**BID, "cards": TRUMPED[:23]})

    assert said(response) == "Trick 3: what did Player 2 lead?"


def test_a_trick_can_be_tapped_again(client):
    page = client.get("/referee/", {**BID, "cards": TRUMPED}).text
    second = re.findall(r'value="(\w+)">Redo from here', page)[1]

    response = client.get("/referee/", {**BID, "cards": TRUMPED, "tap": second})

    assert kept_cards(response) == "AH.2H.3H.4H"


def test_one_undo_takes_back_all_being_out(client):
    asked = {**BID, "rules": "ten-point-trumps", "trump": "H"}
    all_out = kept_cards(client.get("/referee/", {**asked, "cards": "AH.2H", "tap": "rest_out"}))

    assert all_out.count("out") == 22
    assert (
        kept_cards(client.get("/referee/", {**asked, "cards": all_out, "tap": "undo"})) == "AH.2H"
    )


def test_a_renege_names_the_trick_the_player_and_the_card(client):
    response = client.get("/referee/", {**BID, "rules": "auction", "cards": TRUMPED})

    assert said(response).endswith(
        "trick 2: diamonds were led and Player 2 played the 5♥, but should have played the 4♦."
    )


def test_the_cards_wait_until_the_bid_is_known(client):
    response = client.get("/referee/", {**BID, "rules": "pedro", "cards": "AS"})

    assert response.text.count("Choose one of these.") == 2
    assert kept_cards(response) == "AS"


@pytest.mark.parametrize("key", PRESETS)
def test_a_settled_hand_goes_to_the_pad_as_points(client, db, key):
    preset = PRESETS[key]
    sides = usual_table(preset)
    seats = NAMES[: preset.sides * preset.players_per_side]
    game = start_game(preset.rules, sides, rules_name=preset.title)
    deal = play_a_hand(preset.rules, len(seats), Random(key))
    start = {"bidder": seats[deal.bidder], "bid": preset.rules.min_bid, "trump": deal.trump}
    side_of = [seat % preset.sides for seat in range(len(seats))]
    if preset.rules.min_bid is None:
        start = {"dealer": seats[deal.bidder - 1], "trump": deal.trump}
    if preset.rules.partners == "called":
        side_of = [int(seat != deal.bidder) for seat in range(len(seats))]
    cards = ".".join(card or "out" for trick in deal.tricks for card in trick)

    response = client.get(f"/referee/game/{game.pk}/", {**start, "about": "hand", "cards": cards})

    assert handed_over(response) == {**start, "points": deal.points(side_of)}


def test_us_and_them_are_two_pairs_unless_they_say_otherwise(client, db):
    game = start_game(resolve_rules("four-point"), [["Us"], ["Them"]], rules_name="Pitch")
    address, start = f"/referee/game/{game.pk}/", {"bidder": "Them", "bid": 2}

    pairs = client.get(address, {**start, "cards": TRUMPED})
    alone = client.get(address, {**start, "table": "2x1", "cards": "AH.2H"})

    assert said(pairs) == "Them made the bid of 2. Us took 0. Them took 3."
    points = {"high": 1, "low": 1, "game": 1}
    assert handed_over(pairs) == {**start, "trump": "H", "points": points}
    assert said(alone) == "Trick 2: what did Them lead?"


@pytest.mark.parametrize("names", [("Ann & Cal", "Bea and Dov"), ("A & " + "x" * 96, "B/C")])
def test_sides_renamed_to_pairs_still_play_24_cards(client, db, names):
    game = start_game(resolve_rules("four-point"), [[name] for name in names], rules_name="Pitch")
    address, start = f"/referee/game/{game.pk}/", {"bidder": names[1], "bid": 2}

    half = client.get(address, {**start, "cards": TRUMPED[:35]})
    whole = client.get(address, {**start, "cards": TRUMPED})

    assert said(half).startswith("Trick 4")
    assert handed_over(whole) == {**start, "trump": "H", "points": {"high": 1, "low": 1, "game": 1}}


def test_names_that_may_be_players_or_teams_are_asked_about(client, db):
    game = start_game(resolve_rules("four-point"), [["Owls"], ["Owls 2"]], rules_name="Pitch")
    address, start = f"/referee/game/{game.pk}/", {"bidder": "Owls", "bid": 2, "trump": "H"}

    for unanswered in (start, {**start, "cards": ""}):
        page = client.get(address, unanswered).text
        assert re.findall(r'type="radio" name="table" value="(\w+)"', page) == ["2x1", "2x2", "2x3"]
    pairs = client.get(address, {**start, "table": "2x2", "cards": TRUMPED})

    assert said(pairs) == "Owls made the bid of 2. Owls took 3. Owls 2 took 0."


def test_play_goes_round_as_the_players_really_sit(client, game):
    game.seating = [0, 3, 2, 1]
    game.save()

    response = client.get(f"/referee/game/{game.pk}/", {"bidder": "Ann", "bid": 2, "tap": "AS"})

    assert said(response) == "Trick 1: what did Dov play?"


def test_all_six_tricks_reach_the_pad_when_a_moon_needs_them(client, db):
    game = start_game(resolve_rules("smudge"), SIDES, rules_name="Smudge")
    cards = "AS.2S.5S.7S.KS.5C.JS.2H.QS.6H.8C.6C.AD.8D.10D.4D.AH.4H.7H.8H.9C.2C.3C.9D"

    response = client.get(
        f"/referee/game/{game.pk}/", {"bidder": "Ann", "bid": "moon", "cards": cards}
    )

    assert said(response).startswith("Ann made the smudge.")
    assert handed_over(response)["all_tricks"] is True


def test_no_address_breaks_the_page(client):
    chance = Random(1)
    junk = ["", "x", "²", "9" * 5000]
    values = {
        "rules": ["call-partner", "seven-up", "ten-point-31", "five-point"],
        "about": ["hand", "hand", "trick"],
        "table": ["2x1", "3x3", "5x1"],
        "bidder": ["Player 1"],
        "partner": ["Player 1", "Player 9"],
        "dealer": ["Player 2"],
        "bid": ["4"],
        "trump": ["H"],
        "cards": [TRUMPED, "HJ", "out", ".", TRUMPED * 3, "AH.out.out.out"],
        "tap": ["out", "rest_out", "undo", "LJ"],
    }
    for _ in range(60):
        asked = {
            name: chance.choice(junk if name != "rules" and chance.random() < 0.1 else good)
            for name, good in values.items()
        }

        assert "Ask the referee</h1>" in client.get("/referee/", asked).text
