"""The ratings benchmark is only as good as its Pitch, so the engine referees it."""

import numpy as np

from scoring.engine import score
from tests.benchmarks.card_table import play_hands

SEATS = ["Ann", "Bea", "Cal", "Dov"]
RANKS = [*map(str, range(2, 11)), "J", "Q", "K", "A"]


def test_the_engine_finds_no_renege_and_scores_every_hand_alike():
    rng = np.random.default_rng(0)
    hands = play_hands(rng.random((300, 4)), rng.integers(4, size=300), rng)

    for bidder, bid, tricks, change, made in zip(*(part.tolist() for part in hands), strict=True):
        cards = [[RANKS[card % 13] + "SHDC"[card // 13] for card in trick] for trick in tricks]
        line = {"bidder": SEATS[bidder], "bid": bid, "tricks": cards}
        result = score({"rules": "four-point", "sides": [SEATS[::2], SEATS[1::2]], "hands": [line]})
        assert result["hands"] == [{"change": change, "made": made}]
    assert 0 < hands.made.sum() < 300
