"""The cards tapped so far, and what one more tap does to them."""

from collections.abc import Callable
from dataclasses import dataclass

from scoring.engine import Refusal, Rules
from scoring.engine.cards import JOKERS, SUITS, Trumps, pack
from scoring.engine.referee import check_cards

Cards = tuple[str | None, ...]

OUT = "out"
_BETWEEN = "."


@dataclass(frozen=True)
class Tapped:
    """`problem` says why the last tap was not taken."""

    cards: Cards
    problem: str = ""

    def __str__(self) -> str:
        return _BETWEEN.join(card or OUT for card in self.cards)


@dataclass(frozen=True)
class Key:
    card: str
    is_trump: bool
    is_played: bool


def tap(
    rules: Rules, so_far: str, tapped: str, *, room: int, check: Callable[[Cards], object]
) -> Tapped:
    """Apply a card, "out", "rest_out", "undo" or "keep_N". `check` may refuse the result."""
    before = tuple(None if word == OUT else word for word in so_far.split(_BETWEEN) if word)[:room]
    after = {
        "": before,
        "undo": _undone(before, room),
        **{f"keep_{count}": before[:count] for count in range(room)},
        OUT: (*before, None),
        "rest_out": (*before, *[None] * (room - len(before))),
    }.get(tapped, (*before, tapped))
    if len(after) > room:
        after, problem = before, "There is no room for another card. Undo one, or start again."
    else:
        problem = ""
    # An address can be edited by hand, so even the earlier cards may be no good.
    for cards in (after, before):
        try:
            check_cards(rules, cards)
            check(cards)
        except Refusal as refusal:
            problem = problem or refusal.message
        else:
            return Tapped(cards, problem)
    return Tapped((), problem)


def _undone(cards: Cards, room: int) -> Cards:
    """One tap can put everybody out to the end of the hand, so one undo brings them back."""
    if len(cards) == room and cards[-1] is None:
        return cards[: max((n for n, card in enumerate(cards, 1) if card), default=0)]
    return cards[:-1]


def keypad(rules: Rules, trumps: Trumps | None, cards: Cards) -> list[list[Key]]:
    """The pack by suits. A joker takes the spare place at the end of one."""
    in_pack = pack(rules)
    suits = [[card for card in in_pack if card.endswith(suit)] for suit in SUITS]
    for suit, joker in zip(suits, JOKERS, strict=False):
        suit += [joker] * (joker in in_pack)
    order = trumps.order if trumps else ()
    return [[Key(card, card in order, card in cards) for card in suit] for suit in suits]
