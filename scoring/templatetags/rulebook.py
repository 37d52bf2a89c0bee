"""Draws a rule set, and playing cards."""

from django import template

from scoring.engine import Rules, rulebook
from scoring.engine.cards import JOKERS, SUITS, SYMBOLS, Trumps, point_cards

register = template.Library()

_RANK_NAMES = {"A": "ace", "K": "king", "Q": "queen", "J": "jack"}


@register.filter
def rules_summary(rules: Rules) -> str:
    return rulebook.summary(rules)


@register.simple_tag
def rules_in_words(rules: Rules) -> dict[str, object]:
    """Everything that `scoring/_rules_sheet.html` shows."""
    order = Trumps.of(rules, "S").order
    scoring_cards = point_cards(rules, "S")
    worth = dict.fromkeys(order, 0)
    for key, card in scoring_cards.items():
        worth[card] += rules.points.values[key]
    if rules.redraw == "whole_pack":
        worth[order[0]] += rules.points.values.get("high", 0)
        worth["2S"] += rules.points.values.get("low", 0)
    return {
        "before_play": {
            "The deal": list(rulebook.the_deal(rules)),
            "The bidding": list(rulebook.the_bidding(rules)),
            "The play": list(rulebook.the_play(rules)),
        },
        "trumps": list(worth.items()),
        "has_off_suit_trumps": any(not card.endswith("S") for card in order),
        "points": [(point, rulebook.meaning_of(rules, point)) for point in rules.points],
        "after_play": {
            "Scoring": list(rulebook.the_scoring(rules)),
            "How the game ends": list(rulebook.the_end(rules)),
        },
    }


@register.filter
def spoken(card: str) -> str:
    """A card's name for a screen reader: "jack of clubs"."""
    if card in JOKERS:
        return "high joker" if card == "HJ" else "low joker"
    suit = next(name for suit, name in SUITS.items() if card.endswith(suit))
    return f"{_RANK_NAMES.get(card[:-1], card[:-1])} of {suit}"


@register.inclusion_tag("scoring/_playing_card.html")
def playing_card(card: str) -> dict[str, object]:
    if card in JOKERS:
        return {"card": card, "rank": "Hi" if card == "HJ" else "Lo", "joker": True}
    return {"card": card, "rank": card[:-1], "symbol": SYMBOLS[card[-1]], "red": card[-1] in "HD"}
