"""The pack, the order of trumps, and the play of one trick.

A card is its rank then its suit ("AS", "10H"). The jokers are "HJ" and "LJ".
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from scoring.engine.rules import Rules

Suit = Literal["S", "H", "D", "C"]

SUITS: dict[Suit, str] = {"S": "spades", "H": "hearts", "D": "diamonds", "C": "clubs"}
SYMBOLS = {"S": "♠", "H": "♥", "D": "♦", "C": "♣"}
RANKS = ("A", "K", "Q", "J", "10", "9", "8", "7", "6", "5", "4", "3", "2")
JOKERS = ("HJ", "LJ")
EVERY_CARD = (*(rank + suit for suit in SUITS for rank in RANKS), *JOKERS)

_SAME_COLOUR = {"S": "C", "C": "S", "H": "D", "D": "H"}
_GAME_COUNT = {"10": 10, "A": 4, "K": 3, "Q": 2, "J": 1}
_TRUMP_ORDER = (
    "A{t} A{o} K{t} Q{t} J{t} J{o} HJ LJ 10{t} 9{t} 8{t} 7{t} 6{t} 5{t} 5{o} 4{t} 3{t} 3{o} 2{t}"
)
_POINT_CARDS = {
    "jack": "J{t}",
    "off_jack": "J{o}",
    "joker": "HJ",
    "high_joker": "HJ",
    "low_joker": "LJ",
    "ten": "10{t}",
    "three": "3{t}",
    "five": "5{t}",
    "nine": "9{t}",
    "off_ace": "A{o}",
    "off_three": "3{o}",
    "off_five": "5{o}",
}


def pack(rules: Rules) -> tuple[str, ...]:
    """The 52 cards, and any joker that the rules score."""
    scored = point_cards(rules, "S").values()
    return tuple(card for card in EVERY_CARD if card not in JOKERS or card in scored)


def point_cards(rules: Rules, trump: Suit) -> dict[str, str]:
    """The points that go to whoever captures one particular card, and those cards."""
    return {
        point.key: _POINT_CARDS[point.key].format(t=trump, o=_SAME_COLOUR[trump])
        for point in rules.points
        if point.key in _POINT_CARDS
    }


def game_count(card: str) -> int:
    """What a card adds to the count for Game."""
    return _GAME_COUNT.get(card[:-1], 0)


def card_name(card: str) -> str:
    """As in "J♠" and "high joker"."""
    if card in JOKERS:
        return "high joker" if card == "HJ" else "low joker"
    return card[:-1] + SYMBOLS[card[-1]]


@dataclass(frozen=True, slots=True)
class Trumps:
    """How the cards rank and must be played, once trump is known. `order` is highest first."""

    suit: Suit
    order: tuple[str, ...]
    follow: str

    @classmethod
    def of(cls, rules: Rules, suit: Suit) -> "Trumps":
        scored = point_cards(rules, suit).values()
        every = _TRUMP_ORDER.format(t=suit, o=_SAME_COLOUR[suit]).split()
        if rules.jokers_rank == "lowest":
            every.sort(key=JOKERS.__contains__)
        return cls(suit, tuple(c for c in every if c[-1] == suit or c in scored), rules.follow)

    def suit_of(self, card: str) -> str:
        """The suit a card belongs to in this hand: an off-jack is a trump and nothing else."""
        return self.suit if card in self.order else card[-1]

    def among(self, cards: Iterable[str | None]) -> list[str]:
        """The trumps among these cards, highest first."""
        present = set(cards)
        return [card for card in self.order if card in present]

    def legal_plays(self, held: Sequence[str], led: str | None) -> list[str]:
        """The cards that may be played from `held` when `led` was led."""
        if led is None:
            return list(held)
        suit = self.suit_of(led)
        following = [card for card in held if self.suit_of(card) == suit]
        if not following or (suit != self.suit and self.follow == "trumps_only"):
            return list(held)
        if suit != self.suit and self.follow == "may_trump":
            return following + self.among(held)
        return following

    def winner(self, trick: Sequence[str | None]) -> int:
        """The position in the trick of the card that takes it. None is a player who is out."""
        if trumps := self.among(trick):
            return trick.index(trumps[0])
        played = [card for card in trick if card]
        if not played:
            return 0
        if self.follow == "trumps_only":
            return trick.index(played[0])
        following = (card for card in played if card[-1] == played[0][-1])
        return trick.index(min(following, key=lambda card: RANKS.index(card[:-1])))
