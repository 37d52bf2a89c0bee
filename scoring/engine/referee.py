"""From six tricks to the hand's points, checking every card on the way."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from scoring.engine.cards import (
    EVERY_CARD,
    JOKERS,
    SUITS,
    Suit,
    Trumps,
    card_name,
    game_count,
    pack,
    point_cards,
)
from scoring.engine.refusals import Code, Refusal
from scoring.engine.rules import TRICKS, Rules
from scoring.engine.wording import listed, quoted

Cards = Sequence[str | None]


@dataclass(frozen=True, slots=True)
class Trick:
    """The players in order of play, what each played (None for out), and who took it."""

    players: tuple[str, ...]
    cards: tuple[str | None, ...]
    winner: str


@dataclass(frozen=True, slots=True)
class Award:
    """A point, the side that scored it and, except for Game, the card and player behind it."""

    key: str
    side: int
    card: str | None = None
    player: str | None = None


@dataclass(frozen=True, slots=True)
class Ruling:
    """What the cards of one hand come to. `game_counts` has one count for each side."""

    trump: Suit
    tricks: tuple[Trick, ...]
    awards: tuple[Award, ...]
    game_counts: tuple[int, ...]
    all_tricks: bool
    """Whether the side that led first took every trick."""

    def points(self) -> dict[str, int | None]:
        """The awards, as a hand given as `points` has them."""
        return {award.key: award.side for award in self.awards}


def rule_on(
    rules: Rules,
    tricks: Sequence[Cards],
    *,
    trump: Suit | None,
    sides: Mapping[str, int],
    leader: str,
) -> Ruling:
    """Referee a hand. `sides` gives each player's side, in seating order."""
    if len(tricks) != TRICKS:
        raise Refusal(
            f"A hand has {TRICKS} tricks. You entered {len(tricks)}.", code=Code.MALFORMED
        )
    for number, trick in enumerate(tricks, 1):
        if len(trick) != len(sides):
            raise Refusal(
                f"Trick {number} needs one card from each of the {len(sides)} players. "
                f"It has {len(trick)}.",
                code=Code.MALFORMED,
            )
    check_cards(rules, [card for trick in tricks for card in trick])
    trumps = find_trumps(rules, trump, tricks[0][0])
    played = tuple(follow_play(trumps, tricks, tuple(sides), leader))
    _check_for_reneges(trumps, played)

    counts = [0] * (max(sides.values()) + 1)
    for won in played:
        counts[sides[won.winner]] += sum(game_count(card) for card in won.cards if card)
    awards = _award_points(rules, trumps, played, sides, counts)
    all_tricks = all(sides[won.winner] == sides[leader] for won in played)
    return Ruling(trumps.suit, played, awards, tuple(counts), all_tricks)


def check_cards(rules: Rules, cards: Cards) -> None:
    """Refuse cards that could not all come out of this game's pack."""
    real = [card for card in cards if card is not None]
    for card in real:
        if card not in EVERY_CARD:
            raise Refusal(
                f"{quoted(card)} is not a card. Write the rank then the suit, as in AS or 10H; "
                "the jokers are HJ and LJ.",
                code=Code.MALFORMED,
            )
    in_pack = pack(rules)
    for card, times in Counter(real).items():
        if card not in in_pack:
            raise Refusal(f"This game's pack has no {card_name(card)}.", code=Code.IMPOSSIBLE_CARDS)
        if times > 1:
            raise Refusal(
                f"The {card_name(card)} is played more than once.", code=Code.IMPOSSIBLE_CARDS
            )
    if len(real) < len(cards) and rules.follow != "trumps_only":
        raise Refusal(
            "In this game everybody plays a card to every trick.", code=Code.IMPOSSIBLE_CARDS
        )


def find_trumps(rules: Rules, named: Suit | None, first_lead: str | None) -> Trumps:
    """Trump for a hand, from the suit that was named or the first card pitched."""
    pitched = rules.trump_by == "first_lead"
    if pitched and first_lead is None:
        raise Refusal(
            "The first card led sets trump, and there is none.", code=Code.IMPOSSIBLE_CARDS
        )
    shown = next((suit for suit in SUITS if pitched and (first_lead or "").endswith(suit)), None)
    if (suit := named or shown) is None:
        raise Refusal(
            "Say which suit was trump: the first lead does not show it.", code=Code.MALFORMED
        )
    trumps = Trumps.of(rules, suit)
    if pitched and first_lead and first_lead not in trumps.order:
        raise Refusal(
            f"The first card led sets trump, so it cannot be the {card_name(first_lead)} "
            f"when {SUITS[suit]} are trump.",
            code=Code.IMPOSSIBLE_CARDS,
        )
    return trumps


def follow_play(
    trumps: Trumps, tricks: Sequence[Cards], seats: tuple[str, ...], leader: str
) -> Iterator[Trick]:
    """Put names to the cards: each trick's winner leads the next."""
    for cards in tricks:
        first = seats.index(leader)
        players = seats[first:] + seats[:first]
        leader = players[trumps.winner(cards)]
        yield Trick(players, tuple(cards), leader)


def _check_for_reneges(trumps: Trumps, tricks: Sequence[Trick]) -> None:
    """What a player held at any trick is what they played to it and to those after it."""
    held: dict[str, list[str]] = {player: [] for player in tricks[0].players}
    for trick in tricks:
        for player, card in zip(trick.players, trick.cards, strict=True):
            if card:
                held[player].append(card)
    for number, trick in enumerate(tricks, 1):
        led = None
        for player, card in zip(trick.players, trick.cards, strict=True):
            if card is None:
                if owed := trumps.among(held[player]):
                    raise _renege(number, f"{player} was out while still holding trump", owed)
                continue
            if led and card not in (owed := trumps.legal_plays(held[player], led)):
                suit = trumps.suit_of(led)
                lead = next(n for s, n in SUITS.items() if s == suit)
                lead = "trump was" if suit == trumps.suit else f"{lead} were"
                fault = f"{lead} led and {player} played the {card_name(card)}"
                raise _renege(number, fault, owed)
            held[player].remove(card)
            led = led or card


def _renege(number: int, fault: str, owed: list[str]) -> Refusal:
    cards = listed((f"the {card_name(card)}" for card in owed), "or")
    return Refusal(
        f"Renege in trick {number}: {fault}, but should have played {cards}.", code=Code.RENEGE
    )


def _award_points(
    rules: Rules,
    trumps: Trumps,
    tricks: Sequence[Trick],
    sides: Mapping[str, int],
    counts: list[int],
) -> tuple[Award, ...]:
    holders = {c: p for t in tricks for p, c in zip(t.players, t.cards, strict=True) if c}
    captors = {card: trick.winner for trick in tricks for card in trick.cards if card}
    cards = point_cards(rules, trumps.suit)
    if in_play := trumps.among(holders):
        cards["high"] = in_play[0]
        cards["low"] = ([card for card in in_play if card not in JOKERS] or in_play)[-1]

    awards = []
    for point in rules.points:
        card = cards.get(point.key)
        if card is not None and card in holders:
            player = (holders if point.key == "low" and rules.low == "holder" else captors)[card]
            awards.append(Award(point.key, sides[player], card, player))
        elif point.key == "game" and counts.count(max(counts)) == 1:
            awards.append(Award(point.key, counts.index(max(counts))))
        elif not point.optional:
            raise _missing(point.key, point.label, card)
    return tuple(awards)


def _missing(key: str, label: str, card: str | None) -> Refusal:
    if card:
        reason = f"nobody played the {card_name(card)}"
    elif key in ("high", "low"):
        reason = "nobody played a trump"
    elif key == "game":
        reason = "the count is tied"
    else:
        return Refusal(
            f"The cards do not show who scored {label}. Enter the points.", code=Code.POINTS_NEEDED
        )
    return Refusal(
        f"{label} is always scored in this game, but {reason}.", code=Code.IMPOSSIBLE_POINTS
    )
