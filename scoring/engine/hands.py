"""Checking and scoring one played hand: players, then bid, then cards, then points."""

from collections.abc import Mapping
from typing import NamedTuple

from scoring.engine.awards import check_taken, count_points
from scoring.engine.lines import Played
from scoring.engine.referee import Ruling, rule_on
from scoring.engine.refusals import Code, Refusal
from scoring.engine.rules import Rules
from scoring.engine.seating import Seating


class Effect(NamedTuple):
    """What a line does to the totals, before the floor is applied and the end is looked for."""

    change: tuple[int, ...]
    bidders: tuple[int, ...] = ()
    made: bool | None = None
    outright: bool = False
    """Whether the bid wins the game by being made, or loses it by being set."""
    taken: tuple[int, ...] | None = None
    points: Mapping[str, int] | None = None
    ruling: Ruling | None = None


def score_hand(
    rules: Rules, seating: Seating, totals: tuple[int, ...], dealer: str, hand: Played
) -> Effect:
    bidders = _bidding_sides(rules, seating, hand)
    in_the_hole = bool(bidders) and totals[bidders[0]] < 0
    _check_bid(rules, hand, in_the_hole)

    called = rules.partners == "called"
    camps = 2 if called else len(totals)
    points, ruling, all_tricks = hand.points, None, hand.all_tricks
    if hand.tricks is not None:
        sides = {name: seating.side_of(name) for name in seating.seats}
        if called:
            sides = {name: int(side not in bidders) for name, side in sides.items()}
        leader = hand.bidder or seating.after(dealer)
        ruling = rule_on(rules, hand.tricks, trump=hand.trump, sides=sides, leader=leader)
        points = {award.key: award.side for award in ruling.awards}
        all_tricks = all(sides[trick.winner] == sides[leader] for trick in ruling.tricks)

    scored = None
    if points is None:
        taken = hand.taken or ()
        check_taken(rules, taken, camps)
    else:
        taken = count_points(rules, points, camps)
        scored = {key: side for key, side in points.items() if side is not None}
    if hand.bid is None:
        return Effect(taken, taken=taken, points=scored, ruling=ruling)

    took = taken[0 if called else bidders[0]]
    gain, made, outright = _settle_bid(rules, hand.bid, took, all_tricks)
    moon = None if isinstance(hand.bid, int) else rules.moon
    to_zero = made and in_the_hole and moon is not None and moon.in_the_hole == "to_zero"
    change = [taken[1]] * len(totals) if called else list(taken)
    for side in bidders:
        change[side] = max(0, -totals[side]) if to_zero else gain
    return Effect(tuple(change), bidders, made, outright and not to_zero, taken, scored, ruling)


def _bidding_sides(rules: Rules, seating: Seating, hand: Played) -> tuple[int, ...]:
    """The bidder's side, and then a called partner's."""
    bidder = None if hand.bidder is None else seating.side_of(hand.bidder)
    partner = None if hand.partner is None else seating.side_of(hand.partner)
    if partner is not None and rules.partners == "fixed":
        raise Refusal(Code.MALFORMED, "Partners are fixed in this game, so none can be called.")
    if bidder is None:
        return ()
    return (bidder,) if partner is None or partner == bidder else (bidder, partner)


def _check_bid(rules: Rules, hand: Played, in_the_hole: bool) -> None:
    bid, lowest = hand.bid, rules.min_bid
    if bid is None:
        if lowest is not None and rules.all_pass != "play":
            raise Refusal(Code.BID_NEEDED, f"Say who bid, and how much. {all_pass_rule(rules)}")
    elif isinstance(bid, int):
        if lowest is None:
            raise Refusal(Code.BID_OUT_OF_RANGE, "There is no bidding in this game.")
        if bid < lowest:
            raise Refusal(Code.BID_OUT_OF_RANGE, f"The lowest bid in this game is {lowest}.")
        if bid > rules.top_bid:
            raise Refusal(
                Code.BID_OUT_OF_RANGE,
                f"The top bid in this game is {rules.top_bid}, which is all that a hand holds.",
            )
    elif rules.moon is None:
        raise Refusal(Code.MOON_NOT_ALLOWED, "There is no moon bid in these rules.")
    elif bid == "double_moon" and not rules.moon.double:
        raise Refusal(
            Code.MOON_NOT_ALLOWED, f"There is no double {rules.moon_name} in these rules."
        )
    elif in_the_hole and rules.moon.in_the_hole == "not_allowed":
        raise Refusal(
            Code.MOON_NOT_ALLOWED,
            f"{hand.bidder} is in the hole, and nobody below zero may bid the {rules.moon_name}.",
        )


def _settle_bid(
    rules: Rules, bid: int | str, took: int, all_tricks: bool
) -> tuple[int, bool, bool]:
    """The bidder's change, whether the bid was made, and whether that decides the game."""
    if isinstance(bid, int):
        if took < bid:
            return -bid, False, False
        if rules.sweep == "plain":
            return took, True, False
        return took, True, (took if rules.sweep == "wins" else bid) == rules.top_bid
    assert rules.moon is not None
    made = took == rules.top_bid and (all_tricks or not rules.moon.all_tricks)
    stake = rules.moon_stake(made=made, double=bid == "double_moon")
    if made:
        return stake, True, rules.moon.made == "win"
    return -stake, False, rules.moon.failed == "lose"


def all_pass_rule(rules: Rules) -> str:
    """What happens when nobody bids, as a sentence."""
    return {
        "stick_dealer": f"If the others all pass, the dealer must bid {rules.min_bid}.",
        "redeal": "If everybody passes, the same dealer deals again.",
        "next_dealer": "If everybody passes, the cards are thrown in and the deal moves on.",
        "play": "If everybody passes, the hand is played with no bidder.",
    }[rules.all_pass]
