"""The referee's reasons, in words that settle an argument."""

from collections.abc import Sequence

from scoring.engine.cards import JOKERS, SUITS, Trumps, card_name, point_cards
from scoring.engine.points import Point
from scoring.engine.referee import Ruling
from scoring.engine.rules import Rules
from scoring.engine.wording import listed

_OFF_CARDS = {"A": "off-ace", "J": "off-jack", "5": "off-five", "3": "off-three"}


def why_it_wins(trumps: Trumps, trick: Sequence[str]) -> list[str]:
    """Why the trick goes to the card that takes it."""
    played = trumps.among(trick)
    if not played:
        return [_why_untrumped(trumps, trick)]
    if len(played) == 1:
        reasons = ["It is the only trump, and any trump beats the other suits."]
    else:
        beaten = listed(f"the {card_name(card)}" for card in played[1:])
        reasons = [f"It is the highest trump: it beats {beaten}."]
    for card in played:
        if card not in JOKERS and not card.endswith(trumps.suit):
            above = trumps.order[trumps.order.index(card) - 1]
            reasons.append(
                f"The {card_name(card)} is the {_OFF_CARDS[card[:-1]]}: a trump, just below the "
                f"{card_name(above)}."
            )
    if len(reasons) == 1 and any(card in JOKERS for card in played):
        lowest = trumps.order[-1] in JOKERS
        place = "below the two" if lowest else "below any jack of trumps and above the ten"
        reasons.append(f"A joker is a trump, {place}.")
    return reasons


def _why_untrumped(trumps: Trumps, trick: Sequence[str]) -> str:
    if trumps.follow == "trumps_only":
        return "Nobody trumped, and other cards have no rank in this game, so the lead wins."
    led = next(name for suit, name in SUITS.items() if trick[0].endswith(suit))
    return f"Nobody trumped, and it is the highest card of the suit led, {led}."


def why_awarded(rules: Rules, ruling: Ruling, point: Point) -> str:
    """Why a point went where it did, or to nobody."""
    award = next((award for award in ruling.awards if award.key == point.key), None)
    if point.key == "game":
        counts = " to ".join(map(str, sorted(ruling.game_counts, reverse=True)))
        return f"The count is {counts}." if award else f"The count is tied, {counts}."
    if award is None or award.card is None:
        for_a_card = point.key in ("high", "low", *point_cards(rules, ruling.trump))
        return "Not in play." if for_a_card else "The cards do not show this one."
    card = card_name(award.card)
    if point.key == "high":
        return f"{award.player} held the {card}, the highest trump in play."
    number = next(n for n, trick in enumerate(ruling.tricks, 1) if award.card in trick.cards)
    if point.key != "low":
        return f"{award.player} captured the {card} in trick {number}."
    lowest = "the lowest trump"
    if rules.jokers_rank == "lowest" and award.card not in JOKERS:
        lowest += " that is not a joker"
    if rules.low == "holder":
        return f"{award.player} held the {card}, {lowest}, and Low stays with its holder."
    return f"{award.player} captured the {card}, {lowest}, in trick {number}."
