"""A rule set in plain words. Every sentence comes from a field, so the words cannot drift."""

from collections.abc import Iterator

from scoring.engine.cards import JOKERS, pack
from scoring.engine.hands import all_pass_rule
from scoring.engine.points import Point
from scoring.engine.rules import TRICKS, Rules
from scoring.engine.seating import MOST_PLAYERS
from scoring.engine.wording import counted, figure, listed, times

POINT_MEANINGS = {
    "high": "being dealt the highest trump in play",
    "low": "the lowest trump in play",
    "jack": "capturing the jack of trumps",
    "off_jack": "capturing the other jack of trump's colour",
    "joker": "capturing the joker",
    "high_joker": "capturing the high joker",
    "low_joker": "capturing the low joker",
    "ten": "capturing the ten of trumps",
    "three": "capturing the three of trumps",
    "five": "capturing the five of trumps",
    "nine": "capturing the nine of trumps",
    "off_ace": "capturing the other ace of trump's colour",
    "off_three": "capturing the other three of trump's colour",
    "off_five": "capturing the other five of trump's colour",
    "game": "the best count in tricks, in all suits: ten 10, ace 4, king 3, queen 2, jack 1",
    "gift": "being given a point by the dealer, who wants to keep the trump turned up",
    "turned_jack": "turning up a jack for trump, as dealer",
}
_WHEN_MISSING = {
    "game": "A tie scores for nobody.",
    "gift": "",
    "turned_jack": "",
}


def summary(rules: Rules) -> str:
    """As in "4 points a hand · bids from 2 · to 11"."""
    parts = [f"{counted(rules.top_bid, 'point')} a hand"]
    parts.append("no bidding" if rules.min_bid is None else f"bids from {rules.min_bid}")
    if rules.target is not None:
        parts.append(f"to {rules.target}")
    if rules.hands is not None:
        parts.append(counted(rules.hands, "hand"))
    if rules.target is None and rules.hands is None:
        parts.append("until time is called")
    if rules.lose_on_sets is not None:
        parts.append(f"out on {counted(rules.lose_on_sets, 'set')}")
    return " · ".join(parts)


def most_players(rules: Rules) -> int:
    """The largest table that the pack can be dealt to."""
    return min(MOST_PLAYERS, len(pack(rules)) // rules.cards_dealt)


def meaning_of(rules: Rules, point: Point) -> str:
    """What a point is scored for."""
    meaning = POINT_MEANINGS.get(point.key)
    if meaning is None:
        return "A point of this house's own." + (" It may go to nobody." * point.optional)
    whole_pack = rules.redraw == "whole_pack"
    if point.key == "high" and whole_pack:
        meaning = "holding the ace of trumps"
    if point.key == "low":
        card = "the two of trumps" if whole_pack else meaning
        held = rules.low == "holder"
        meaning = f"holding {card}, whoever captures it" if held else f"capturing {card}"
    missing = _WHEN_MISSING.get(point.key, "Nobody scores it if it is not in play.")
    return f"For {meaning}. {missing if point.optional else ''}".strip()


def the_deal(rules: Rules) -> Iterator[str]:
    jokers = sum(card in JOKERS for card in pack(rules))
    yield (
        f"Deal {rules.cards_dealt} cards each, from a pack of 52"
        f"{('', ' and one joker', ' and both jokers')[jokers]}. That serves up to "
        f"{most_players(rules)} players. The deal passes to the left."
    )
    if rules.redraw == "none" and rules.cards_dealt == TRICKS:
        yield "There is no redraw: play the cards you are dealt."
        return
    if rules.redraw == "none":
        spare = counted(rules.cards_dealt - TRICKS, "card")
        yield f"Once trump is known, throw {spare} to keep six. There is no redraw."
    else:
        yield "Once trump is known, throw what you do not want and draw to make six."
    if rules.redraw == "whole_pack":
        taker = "dealer" if rules.min_bid is None else "bidder"
        yield f"The {taker} draws last, takes the rest of the pack and keeps six."
    if rules.burying == "any_trump":
        yield "Any trump may be thrown, even one that scores."
    elif rules.cards_dealt > TRICKS or rules.redraw == "whole_pack":
        yield "Throw a trump only if you hold more than six, and never bury a card that scores."
    else:
        yield "Trumps may not be thrown."


def the_bidding(rules: Rules) -> Iterator[str]:
    if rules.min_bid is None:
        yield "There is no bidding."
        if rules.all_pass in ("redeal", "next_dealer"):
            who = "the same" if rules.all_pass == "redeal" else "the next"
            yield f"If the cards are thrown in, {who} dealer deals."
        return
    nickname = f" A bid of {rules.top_bid} is called {rules.top_bid_name}."
    yield (
        f"Bid the points you expect to take, from {rules.min_bid} to {rules.top_bid}, or pass."
        + (nickname if rules.top_bid_name else "")
    )
    if rules.raise_again:
        yield "Bidding starts on the dealer's left. Bids may be raised again until nobody will."
    else:
        yield "Bidding goes once round, starting on the dealer's left."
    if rules.dealer_may_match:
        yield "Each bid must beat the last, but the dealer may take it by matching."
    else:
        yield "Each bid must beat the last. Not even the dealer may match."
    yield all_pass_rule(rules)
    if rules.partners == "called":
        yield "The bidder calls a partner for the hand, or plays alone. The rest defend together."
    yield from _moon_bid(rules)


def _moon_bid(rules: Rules) -> Iterator[str]:
    if moon := rules.moon:
        name = rules.moon_name
        yield (
            f"Above {rules.top_bid} comes the {name}: a bid to take every point on the list"
            + (", and all six tricks." if moon.all_tricks else ".")
            + (f" A double {name} overcalls it." if moon.double else "")
            + (" Nobody below zero may bid it." if moon.in_the_hole == "not_allowed" else "")
        )


def the_play(rules: Rules) -> Iterator[str]:
    leader = "The player on the dealer's left" if rules.min_bid is None else "The bidder"
    if rules.trump_by == "first_lead":
        yield f"{leader} leads, and the first card pitched sets trump."
    elif rules.min_bid is None:
        yield f"The dealer turns up a card for trump. {leader} leads."
    else:
        yield "The bidder names trump, then leads."
    if rules.follow == "trumps_only":
        yield "When trump is led, play trump if you can. With none you are out, or throw anything."
        yield "On any other lead, play anything. The highest trump wins, or else the card led."
    else:
        if rules.follow == "strict":
            yield "Follow suit if you can. With none of the suit led, play anything."
        else:
            yield (
                "Follow suit or play a trump, as you like. When trump is led, play trump if you "
                "can. With none of the suit led, play anything."
            )
        yield "The highest trump takes the trick, or else the highest card of the suit led."
    if rules.jokers_rank == "lowest" and set(JOKERS).intersection(pack(rules)):
        yield "A joker ranks below the two of trumps. It is Low only if no other trump is in play."
    yield "There are six tricks, and whoever takes one leads to the next."


def the_scoring(rules: Rules) -> Iterator[str]:
    if rules.min_bid is None:
        yield "Each side scores the points it took."
    else:
        yield (
            "A bidder who makes the bid scores every point taken. One who falls short is set "
            "back by the bid. The others always score what they took."
        )
    if rules.partners == "called":
        yield (
            "Everyone keeps their own total. The partner scores as the bidder does, and each "
            "defender scores all that the defenders took."
        )
    yield from _moon_stakes(rules)
    if rules.floor is None:
        if rules.min_bid is not None:
            yield "A total can go below zero, into the hole."
    else:
        yield f"No total goes below {figure(rules.floor)}."


def _moon_stakes(rules: Rules) -> Iterator[str]:
    if moon := rules.moon:
        name = rules.moon_name
        made = "wins the game" if moon.made == "win" else f"scores {rules.moon_stake(made=True)}"
        cost = f"costs {rules.moon_stake(made=False)}"
        doubles = moon.double and (moon.made, moon.failed) != ("win", "lose")
        yield (
            f"The {name} {made} if it is made, and "
            f"{'loses the game' if moon.failed == 'lose' else cost} if it fails."
            + (f" A double {name} counts twice the points." if doubles else "")
        )
        if moon.in_the_hole == "to_zero":
            yield f"Made from below zero, the {name} only brings the bidder back to zero."


def the_end(rules: Rules) -> Iterator[str]:
    if rules.target is not None:
        lead = "" if rules.win_by is None else f", with a lead of at least {rules.win_by}"
        yield f"The game is to {rules.target}{lead}. {_going_out(rules)}"
    if rules.min_bid is not None and rules.sweep == "wins":
        yield f"A bidder who takes all {rules.top_bid} points wins at once, whatever the bid."
    if rules.min_bid is not None and rules.sweep == "wins_when_bid":
        yield f"A bid of {rules.top_bid}, made, wins the game at once."
    if rules.lose_at is not None:
        yield f"A side that falls to {figure(rules.lose_at)} loses, and the best of the rest wins."
    if rules.lose_on_sets is not None:
        partner = " A called partner is set with the bidder." * (rules.partners == "called")
        yield (
            f"A side that is set {times(rules.lose_on_sets)} loses, whatever its total, and the "
            f"best of the rest wins.{partner}"
        )
    stops = [] if rules.hands is None else [f"after {counted(rules.hands, 'hand')}"]
    when = listed([*stops, "when time is called"], "or")
    level = "are a draw" if rules.on_tie == "draw" else "play an extra hand until one leads"
    if rules.target is None:
        yield f"The highest total wins {when}. Level totals {level}."
    else:
        yield f"If nobody is out {when}, the highest total wins. Level totals {level}."


def _going_out(rules: Rules) -> str:
    by_total = "the higher total wins, and level totals play on"
    if rules.going_out == "bidder_only":
        return "You must bid to win: only a bidder who has just made the bid can go out."
    if rules.going_out == "count_in_order":
        order = listed((point.label for point in rules.points), "then")
        return f"Points count in order ({order}), and the first to get there wins."
    if rules.going_out == "bidder_first" and rules.min_bid is not None:
        return (
            "If two sides get there on one hand, a bidder who made the bid wins, even with the "
            f"lower total. Between other sides {by_total}."
        )
    if rules.going_out == "high_score_then_bidder" and rules.min_bid is not None:
        return (
            "If two sides get there on one hand, the higher total wins. If they are level, a "
            "bidder who made the bid wins, and other sides play on."
        )
    return f"If two sides get there on one hand, {by_total}."


def in_words(rules: Rules) -> list[str]:
    """Every sentence of the rules, in the order of the sheet."""
    points = [f"{p.label}, worth {p.value}: {meaning_of(rules, p)}" for p in rules.points]
    before_play = [*the_deal(rules), *the_bidding(rules), *the_play(rules)]
    return [*before_play, *points, *the_scoring(rules), *the_end(rules)]
