"""Seeded random rule sets, and games played wildly enough to reach their corners."""

from scoring.engine import PRESETS, Refusal, Scoreboard, resolve_rules
from tests.scoring.engine.tables import every_table, play

CHOICES = {
    "min_bid": [None, 1, 2, 3],
    "all_pass": ["stick_dealer", "redeal", "next_dealer", "play"],
    "target": [None, 3, 7, 11, 21],
    "hands": [None, 1, 2, 6],
    "on_tie": ["draw", "extra_hand"],
    "going_out": [
        "bidder_first",
        "bidder_only",
        "high_score",
        "high_score_then_bidder",
        "count_in_order",
    ],
    "win_by": [None, 1, 2, 5],
    "floor": [None, 0, -5],
    "lose_at": [None, -1, -5, -11],
    "lose_on_sets": [None, 1, 2, 3],
    "jokers_rank": ["above_ten", "lowest"],
    "sweep": ["plain", "wins_when_bid", "wins"],
    "partners": ["fixed", "called"],
    "low": ["holder", "captor"],
    "follow": ["strict", "may_trump", "trumps_only"],
    "trump_by": ["first_lead", "naming"],
    "cards_dealt": [6, 7, 9, 13],
    "redraw": ["none", "to_six", "whole_pack"],
    "burying": ["spare_trumps", "any_trump"],
    "dealer_may_match": [False, True],
    "raise_again": [False, True],
    "top_bid_name": [None, "slam"],
}
MOON_CHOICES = {
    "made": [1, 15, "target", "win"],
    "failed": [1, 15, "target", "lose"],
    "all_tricks": [False, True],
    "double": [False, True],
    "in_the_hole": ["same", "not_allowed", "to_zero"],
}


def random_rules(chance):
    while True:
        options = {k: chance.choice(v) for k, v in CHOICES.items() if chance.random() < 0.4}
        if chance.random() < 0.4:
            options["moon"] = {key: chance.choice(v) for key, v in MOON_CHOICES.items()}
        try:
            return resolve_rules(chance.choice(list(PRESETS)), options)
        except Refusal:
            continue


def wild_game(rules, chance):
    """Any legal line may come next, however poor the bid. None if the game will not end."""
    tables = every_table(rules)
    board = Scoreboard.start(rules, chance.choice(tables[:2] if chance.random() < 0.6 else tables))
    for _ in range(60):
        try:
            board = play(board, **_wild_line(board, chance))
        except Refusal:
            continue
        if board.finished:
            return board
    return None


def _wild_line(board, chance):
    rules, roll = board.rules, chance.random()
    if roll < 0.04:
        return {"time": True}
    if roll < 0.1:
        return {"passed": True}
    called = rules.partners == "called"
    sides = range(2 if called else len(board.sides))
    bidder = chance.choice(board.seats)
    favourite, luck = 0 if called else board.seating.side_of(bidder), chance.choice([0, 0.5, 1])
    points = {
        point.key: favourite if chance.random() < luck else chance.choice(sides)
        for point in rules.points
        if not point.optional or chance.random() < 0.85
    }
    if roll < 0.2 or rules.min_bid is None:
        return {"points": points}
    bids = [rules.min_bid] * 4 + [chance.randint(rules.min_bid, rules.top_bid), rules.top_bid]
    line = {"bidder": bidder, "bid": chance.choice([*bids, "moon", "double_moon"])}
    if called:
        line["partner"] = chance.choice(board.seats)
    return {**line, "points": points, "all_tricks": chance.random() < 0.7}
