"""Who takes one trick, and why."""

from collections.abc import Mapping
from dataclasses import dataclass

from scoring.engine import Code, Refusal, Rules
from scoring.engine.cards import SUITS, SYMBOLS, Suit, Trumps, card_name
from scoring.engine.explanations import why_it_wins
from scoring.engine.rulebook import most_players
from scoring.referee.tapping import Cards, Key, Tapped, keypad, tap


@dataclass(frozen=True)
class TrumpButton:
    suit: Suit
    symbol: str
    name: str
    is_red: bool
    is_chosen: bool


@dataclass(frozen=True)
class OneTrick:
    trump: Suit
    tapped: Tapped
    keys: list[list[Key]]
    winner: str = ""
    verdict: str = ""
    reasons: tuple[str, ...] = ()

    @property
    def trump_buttons(self) -> list[TrumpButton]:
        return [
            TrumpButton(suit, SYMBOLS[suit], name, suit in "HD", suit == self.trump)
            for suit, name in SUITS.items()
        ]


def one_trick(rules: Rules, asked: Mapping[str, str]) -> OneTrick:
    trump = next((suit for suit in SUITS if suit == asked.get("trump")), next(iter(SUITS)))
    trumps = Trumps.of(rules, trump)
    room = most_players(rules)
    tapped = tap(rules, asked.get("cards", ""), asked.get("tap", ""), room=room, check=_all_in)
    keys = keypad(rules, trumps, tapped.cards)
    cards = [card for card in tapped.cards if card]
    if len(cards) < 2:
        return OneTrick(trump, tapped, keys)
    winner = cards[trumps.winner(cards)]
    verdict = f"The {card_name(winner)} takes it."
    return OneTrick(trump, tapped, keys, winner, verdict, tuple(why_it_wins(trumps, cards)))


def _all_in(cards: Cards) -> None:
    if None in cards:
        raise Refusal("Tap only the cards that were played.", code=Code.IMPOSSIBLE_CARDS)
