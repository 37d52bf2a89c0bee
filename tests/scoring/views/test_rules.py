import re
from html import escape

import pytest

from scoring.engine import PRESETS, resolve_rules
from scoring.engine.rulebook import the_bidding, the_deal, the_end
from scoring.services import start_game
from tests.scoring.conftest import SIDES


@pytest.mark.parametrize("key", PRESETS)
def test_every_preset_has_a_page_that_says_its_rules(client, key):
    rules = PRESETS[key].rules

    assert f'href="/rules/{key}/"' in client.get("/rules/").text
    page = client.get(f"/rules/{key}/").text
    for sentence in (*the_deal(rules), *the_bidding(rules), *the_end(rules)):
        assert escape(sentence) in page


def test_the_trump_order_is_drawn_as_cards(client):
    cards = re.findall(r'role="img" aria-label="([^"]+)"', client.get("/rules/ten-point/").text)

    assert len(cards) == 16
    assert cards[3:7] == ["jack of spades", "jack of clubs", "high joker", "low joker"]


def test_an_unknown_preset_has_no_page(client):
    assert client.get("/rules/whist/").status_code == 404


def test_a_games_page_shows_its_own_rules(client, db):
    game = start_game(resolve_rules("smudge", {"target": 15}), SIDES, rules_name="Short smudge")

    assert "The game is to 15." in client.get(f"/rules/game/{game.pk}/").text


def test_low_is_marked_on_the_two_when_the_jokers_rank_below_it(client, db):
    rules = resolve_rules("ten-point", {"jokers_rank": "lowest"})
    game = start_game(rules, SIDES, rules_name="Low jokers")

    page = client.get(f"/rules/game/{game.pk}/").text

    marked = re.findall(r'(?s)role="img" aria-label="([^"]+)".*?(?:(\d) pt|</li>)', page)
    assert marked[-3:] == [("2 of spades", "1"), ("high joker", "1"), ("low joker", "1")]


def test_how_to_play_draws_a_hand_and_scores_it(client, db):
    page = client.get("/rules/how-to-play/").text

    assert {"trick", "Trump", "lead"} <= set(re.findall(r"<dfn>(\w+)", page))
    assert page.count('role="img"') == 6 + 24
    for words in ("Low to Bea &amp; Dov.", "Ann made the bid of 3.", "Ann &amp; Cal score 3."):
        assert words in page
    for other in ("/", "/rules/"):
        assert 'href="/rules/how-to-play/"' in client.get(other).text
