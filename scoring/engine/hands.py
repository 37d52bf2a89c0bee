"""Checking and scoring one played hand: players, then bid, then cards, then points."""

from collections.abc import Mapping
from dataclasses import dataclass

from scoring.engine.awards import check_taken, count_points
from scoring.engine.lines import Played
from scoring.engine.referee import Ruling, rule_on
from scoring.engine.refusals import Code, Refusal
from scoring.engine.rules import Rules
from scoring.engine.seating import Seating


@dataclass(slots=True)
class Effect:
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
    bid, called = hand.bid, rules.partners == "called"
    bidders = _bidding_sides(seating, hand, called)
    in_the_hole = bid is not None and totals[bidders[0]] < 0
    _check_bid(rules, hand, in_the_hole)

    points, ruling, scored = hand.points, None, None
    if hand.tricks is not None:
        leader = hand.bidder or seating.after(dealer)
        sides = sides_in_play(seating, bidders, called)
        ruling = rule_on(rules, hand.tricks, trump=hand.trump, sides=sides, leader=leader)
        points = ruling.points()
    if points is None:
        taken = hand.taken or ()
        check_taken(rules, taken, 2 if called else len(totals))
    else:
        taken, scored = count_points(rules, points, 2 if called else len(totals))
    if bid is None:
        return Effect(taken, (), None, False, taken, scored, ruling)

    took = taken[0 if called else bidders[0]]
    change = [taken[1]] * len(totals) if called else list(taken)
    to_zero = False
    if isinstance(bid, int):
        made = took >= bid
        gain = took if made else -bid
        outright = made and _sweep_wins(rules, bid, took)
    else:
        assert rules.moon is not None
        all_tricks = ruling.all_tricks if ruling else hand.all_tricks
        made = took == rules.top_bid and (all_tricks or not rules.moon.all_tricks)
        gain = rules.moon_stake(made=made, double=bid == "double_moon") * (1 if made else -1)
        to_zero = made and in_the_hole and rules.moon.in_the_hole == "to_zero"
        decides = rules.moon.made == "win" if made else rules.moon.failed == "lose"
        outright = decides and not to_zero
    for side in bidders:
        change[side] = max(0, -totals[side]) if to_zero else gain
    return Effect(tuple(change), bidders, made, outright, taken, scored, ruling)


def _bidding_sides(seating: Seating, hand: Played, called: bool) -> tuple[int, ...]:
    """The bidder's side, and then a called partner's."""
    bidder = hand.bidder
    bidders = () if bidder is None else (seating.side_of(bidder),)
    if hand.partner is None:
        return bidders
    partner = seating.side_of(hand.partner)
    if not called:
        raise Refusal(
            "Partners are fixed in this game, so none can be called.", code=Code.MALFORMED
        )
    return (*bidders, partner) if bidders and partner not in bidders else bidders


def sides_in_play(seating: Seating, bidders: tuple[int, ...], called: bool) -> dict[str, int]:
    """Each player's side. With called partners, 0 is the bidding side and 1 the defenders."""
    sides = {name: seating.side_of(name) for name in seating.seats}
    return {name: int(side not in bidders) for name, side in sides.items()} if called else sides


def _check_bid(rules: Rules, hand: Played, in_the_hole: bool) -> None:
    bid, lowest = hand.bid, rules.min_bid
    if bid is None:
        if lowest is not None and rules.all_pass != "play":
            raise Refusal(
                f"Say who bid, and how much. {all_pass_rule(rules)}", code=Code.BID_NEEDED
            )
    elif isinstance(bid, int):
        if lowest is None:
            raise Refusal("There is no bidding in this game.", code=Code.BID_OUT_OF_RANGE)
        if bid < lowest:
            raise Refusal(f"The lowest bid in this game is {lowest}.", code=Code.BID_OUT_OF_RANGE)
        if bid > rules.points.total:
            raise Refusal(
                f"The top bid in this game is {rules.top_bid}, which is all that a hand holds.",
                code=Code.BID_OUT_OF_RANGE,
            )
    elif rules.moon is None:
        raise Refusal("There is no moon bid in these rules.", code=Code.MOON_NOT_ALLOWED)
    elif bid == "double_moon" and not rules.moon.double:
        raise Refusal(
            f"There is no double {rules.moon_name} in these rules.", code=Code.MOON_NOT_ALLOWED
        )
    elif in_the_hole and rules.moon.in_the_hole == "not_allowed":
        raise Refusal(
            f"{hand.bidder} is in the hole, and nobody below zero may bid the {rules.moon_name}.",
            code=Code.MOON_NOT_ALLOWED,
        )


def _sweep_wins(rules: Rules, bid: int, took: int) -> bool:
    sweep = rules.sweep
    return sweep != "plain" and (took if sweep == "wins" else bid) == rules.top_bid


def all_pass_rule(rules: Rules) -> str:
    """What happens when nobody bids, as a sentence."""
    return {
        "stick_dealer": f"If the others all pass, the dealer must bid {rules.min_bid}.",
        "redeal": "If everybody passes, the same dealer deals again.",
        "next_dealer": "If everybody passes, the cards are thrown in and the deal moves on.",
        "play": "If everybody passes, the hand is played with no bidder.",
    }[rules.all_pass]
