from random import Random

import pytest

from scoring.engine import PRESETS, Refusal, Scoreboard, resolve_rules
from scoring.engine.cards import Trumps, card_name
from scoring.engine.explanations import why_awarded, why_it_wins
from tests.scoring.engine.dealer import new_pack, play_a_hand
from tests.scoring.engine.tables import board_at, every_table, play

WITH_BIDDING = [key for key, preset in PRESETS.items() if preset.rules.min_bid]
HANDS_AT_EACH_TABLE = [8, pytest.param(50, marks=pytest.mark.soak)]


def tricks(text):
    return [[None if card == "-" else card for card in t.split()] for t in text.split(",")]


SPADES = tricks("AS 2S 5S 7S, KS 5C JS 2H, QS 6H 8C 6C, 10D 8D 4D KD, QH 4H 7H AH, 9C 10C 3C 9D")
TEN_POINT = tricks("AS 2S 4S 5S, KS 10S 3S 6S, LJ JC HJ 7S, 8S - JS 9S, QS - - -, 4D - - -")


def dealt_hands(key, count):
    """Boards at every table the pack allows, each with a hand played out and its line's start."""
    rules, chance = PRESETS[key].rules, Random(key)
    for sides in every_table(rules):
        board = Scoreboard.start(rules, sides)
        if len(board.seats) * rules.cards_dealt > len(new_pack(rules)):
            continue
        for _ in range(count):
            deal = play_a_hand(rules, len(board.seats), chance)
            bids = [*range(rules.min_bid, rules.top_bid + 1), *["moon"] * bool(rules.moon)]
            line = {"bidder": board.seats[deal.bidder], "bid": chance.choice(bids)}
            if rules.partners == "called":
                line["partner"] = chance.choice(board.seats)
            if rules.trump_by == "naming" or deal.tricks[0][0][-1] != deal.trump:
                line["trump"] = deal.trump
            yield board, deal, line


@pytest.mark.parametrize("count", HANDS_AT_EACH_TABLE)
@pytest.mark.parametrize("key", WITH_BIDDING)
def test_a_legal_hand_scores_the_same_as_tricks_as_points_and_as_taken(key, count):
    tables = set()
    for board, deal, line in dealt_hands(key, count):
        tables.add(board.sides)
        side_of = [board.seating.side_of(name) for name in board.seats]
        if "partner" in line:
            side_of = [int(name not in (line["bidder"], line["partner"])) for name in board.seats]
        points = deal.points(side_of)
        taken = [
            sum(point.value for point in board.rules.points if points.get(point.key) == side)
            for side in range(max(side_of) + 1)
        ]
        all_tricks = {side_of[seat] for seat in deal.winners} == {side_of[deal.bidder]}

        from_cards = play(board, **line, tricks=deal.tricks)

        assert from_cards.rows[0].points == points, deal.tricks
        assert from_cards.rows[0].ruling.all_tricks == all_tricks
        for told in ({"points": points}, {"taken": taken}):
            assert (
                play(board, **line, **told, all_tricks=all_tricks).as_json() == from_cards.as_json()
            )
    assert len(tables) >= 4


@pytest.mark.parametrize("count", HANDS_AT_EACH_TABLE)
@pytest.mark.parametrize("key", WITH_BIDDING)
def test_an_illegal_card_is_caught_and_named(key, count):
    chance, caught = Random(key), 0
    for board, deal, line in dealt_hands(key, count):
        if (renege := _with_a_renege(deal, chance)) is None:
            continue
        cards, number, seat, wrong, right = renege

        with pytest.raises(Refusal) as refused:
            play(board, **line, tricks=cards)

        fault, _, remedy = refused.value.message.partition("should have played")
        assert fault.startswith(f"Renege in trick {number + 1}:")
        assert f"{board.seats[seat]} played the {card_name(wrong)}" in fault
        assert card_name(right) in remedy
        caught += 1
    assert caught >= count


def _with_a_renege(deal, chance):
    """The same hand with two of one player's cards exchanged, every trick going the same way."""
    for number, place, seat, wrong in chance.sample(deal.forbidden, len(deal.forbidden)):
        right = deal.tricks[number][place]
        exchanged = {wrong: right, right: wrong}
        cards = [[exchanged.get(card, card) for card in trick] for trick in deal.tricks]
        same_winners = list(map(deal.winning_place, cards)) == list(
            map(deal.winning_place, deal.tricks)
        )
        if right and wrong in deal.holder and same_winners:
            return cards, number, seat, wrong, right
    return None


def test_trumps_rank_with_every_guest_in_its_place():
    keys = ["off_ace", "off_jack", "high_joker", "low_joker", "off_five", "off_three"]
    rules = resolve_rules({"points": [{"key": key} for key in keys]})

    order = " ".join(Trumps.of(rules, "H").order)

    assert order == "AH AD KH QH JH JD HJ LJ 10H 9H 8H 7H 6H 5H 5D 4H 3H 3D 2H"


def test_a_joker_is_low_only_when_it_is_the_only_trump():
    rest = "2D 3D 4D 5D, 2H 3H 4H 5H, 6D 7D 8D 9D, 6H 7H 8H 9H, 2C 3C 4C 5C"
    board = board_at(0, 0, preset="contway")
    hands = [tricks(f"HJ {second} 6C 7C, {rest}") for second in ("KS", "8C")]

    rows = [play(board, bidder="Ann", bid=2, trump="S", tricks=hand).rows[-1] for hand in hands]

    assert [row.points["low"] for row in rows] == [1, 0]


def test_with_no_bidder_the_player_after_the_dealer_leads():
    row = play(board_at(0, 0, preset="seven-up"), trump="S", tricks=SPADES).rows[-1]

    assert (row.ruling.tricks[0].winner, row.points["high"]) == ("Bea", 1)


def test_all_six_tricks_is_read_from_the_cards():
    cards = tricks("AS 2S 5S 7S, KS 5C JS 2H, QS 6H 8C 6C, AD 8D 10D 4D, 3H 4H 7H 8H, 9C 2C 3C 9D")
    board = board_at(0, 0, preset="smudge")

    row = play(board, bidder="Ann", bid="moon", all_tricks=True, tricks=cards).rows[-1]

    assert (row.taken, row.made) == ((4, 0), False)


def swapped(cards, **changes):
    changes = {old.strip("_"): new for old, new in changes.items()}
    return [[changes.get(card, card) for card in trick] for trick in cards]


@pytest.mark.parametrize(
    ("preset", "line", "code", "message"),
    [
        ("four-point", {"tricks": SPADES[:5]}, "malformed", "A hand has 6 tricks."),
        ("four-point", {"tricks": [*SPADES[:5], ["9C"]]}, "malformed", "Trick 6 needs one card"),
        ("four-point", {"tricks": swapped(SPADES, AH="1H")}, "malformed", "“1H” is not a card"),
        ("four-point", {"tricks": swapped(SPADES, AH="HJ")}, "impossible_cards", "no high joker"),
        ("four-point", {"tricks": swapped(SPADES, AH=None)}, "impossible_cards", "everybody"),
        ("four-point", {"tricks": SPADES, "trump": "H"}, "impossible_cards", "cannot be the A♠"),
        ("contway", {"tricks": swapped(SPADES, AH="LJ")}, "impossible_cards", "no low joker"),
        ("contway", {"tricks": SPADES}, "malformed", "Say which suit was trump"),
        (
            "ten-point-31",
            {"tricks": swapped(TEN_POINT, JS="9H"), "trump": "S"},
            "impossible_points",
            "Jack is always scored in this game, but nobody played the J♠.",
        ),
        (
            "ten-point-31",
            {"tricks": [*TEN_POINT[:3], *tricks("8S - JS -, QS 9S - -, 4D - - -")], "trump": "S"},
            "renege",
            "trick 4: Ann was out while still holding trump, but should have played the 9♠.",
        ),
    ],
)
def test_cards_that_cannot_be_are_refused(preset, line, code, message):
    with pytest.raises(Refusal) as refused:
        play(board_at(0, 0, preset=preset), bidder="Ann", bid=4, **line)

    assert refused.value.code == code
    assert message in refused.value.message


def test_a_point_that_the_cards_do_not_show_must_be_entered():
    board = board_at(0, 0, points=[{"key": "high"}, {"key": "last_trick"}])

    with pytest.raises(Refusal, match="do not show who scored Last trick"):
        play(board, bidder="Ann", bid=2, tricks=SPADES)


@pytest.mark.parametrize(
    ("preset", "trick", "reason"),
    [
        ("four-point", "AH 2S KH", "It is the only trump"),
        ("four-point", "4C JC AH", "the highest card of the suit led, clubs"),
        ("ten-point", "LJ JC HJ", "it beats the high joker and the low joker"),
        ("ten-point", "LJ JC HJ", "The J♣ is the off-jack: a trump, just below the J♠."),
        ("pedro", "4H AH", "other cards have no rank in this game, so the lead wins"),
    ],
)
def test_a_trick_is_explained(preset, trick, reason):
    assert reason in " ".join(why_it_wins(Trumps.of(PRESETS[preset].rules, "S"), trick.split()))


def test_each_point_is_explained():
    board = play(board_at(0, 0), bidder="Ann", bid=3, tricks=SPADES)

    assert [why_awarded(board.rules, board.rows[-1].ruling, p) for p in board.rules.points] == [
        "Ann held the A♠, the highest trump in play.",
        "Ann captured the 2♠, the lowest trump, in trick 1.",
        "Ann captured the J♠ in trick 2.",
        "The count is 23 to 16.",
    ]


def test_a_joker_that_ranks_lowest_loses_to_the_two_and_is_still_not_low():
    cards = tricks("HJ 2S 4D 5D, 6D 7D 8D 9D, 2H 3H 4H 5H, 6H 7H 8H 9H, 2C 3C 4C 5C, 6C 7C 8C 9C")
    board = board_at(0, 0, preset="contway", jokers_rank="lowest")

    row = play(board, bidder="Ann", bid=2, trump="S", tricks=cards).rows[-1]

    assert row.points == {"high": 1, "low": 1, "joker": 1}
    assert "below the two" in why_it_wins(Trumps.of(board.rules, "S"), cards[0])[-1]
    assert "not a joker" in why_awarded(board.rules, row.ruling, board.rules.points[1])
