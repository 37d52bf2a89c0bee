"""A whole hand, from its first card to its line for the sheet."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from scoring.engine import Code, Point, Refusal, Rules, Scoreboard, parse_line
from scoring.engine.cards import SUITS, Trumps
from scoring.engine.explanations import why_awarded
from scoring.engine.hands import sides_in_play
from scoring.engine.referee import Ruling, Trick, find_trumps, follow_play, rule_on
from scoring.engine.rules import TRICKS
from scoring.engine.wording import counted
from scoring.referee.forms import RefereedTable
from scoring.referee.tapping import Cards, Key, Tapped, keypad, tap
from scoring.wording import bid_name


@dataclass(frozen=True)
class Place:
    """One player's part in a trick. `card` is None for a player who is out, and "" until played."""

    player: str
    card: str | None
    won: bool = False
    is_next: bool = False

    @property
    def css_class(self) -> str:
        return "won" if self.won else "next" if self.is_next else ""


@dataclass(frozen=True)
class PlayedTrick:
    places: list[Place]
    winner: str
    cards_before: int


@dataclass(frozen=True)
class PointRow:
    point: Point
    side: str
    reason: str


@dataclass(frozen=True)
class Settlement:
    """`line` names the points, so that a pad with no knowledge of cards can score it."""

    verdict: str
    shares: str
    points: list[PointRow]
    line: dict[str, Any]


@dataclass(frozen=True)
class WholeHand:
    bid: str
    tapped: Tapped
    tricks: list[PlayedTrick]
    current: list[Place]
    keys: list[list[Key]]
    settlement: Settlement | None = None
    refusal: Refusal | None = None

    @property
    def prompt(self) -> str:
        """Asks for the next card of the current trick."""
        at, place = next((at, place) for at, place in enumerate(self.current) if place.is_next)
        return f"what did {place.player} {'play' if at else 'lead'}?"

    @property
    def is_renege(self) -> bool:
        return self.refusal is not None and self.refusal.code is Code.RENEGE


def whole_hand(table: RefereedTable, start: dict[str, Any], asked: Mapping[str, str]) -> WholeHand:
    """`start` is the hand's line without its points."""
    rules, players = table.rules, len(table.order)

    def trumps_for(cards: Cards) -> Trumps | None:
        if cards:
            return find_trumps(rules, start.get("trump"), cards[0])
        return Trumps.of(rules, start["trump"]) if "trump" in start else None

    room = TRICKS * players
    tapped = tap(rules, asked.get("cards", ""), asked.get("tap", ""), room=room, check=trumps_for)
    trumps = trumps_for(tapped.cards)
    laid = [tapped.cards[at : at + players] for at in range(0, room, players)]
    whole = [trick for trick in laid if len(trick) == players]
    leader = start.get("bidder") or _round_from(table, start["dealer"])[1]
    played = list(follow_play(trumps, whole, table.order, leader)) if trumps else []

    current, settlement, refusal = [], None, None
    if len(played) < TRICKS:
        order = _round_from(table, played[-1].winner if played else leader)
        current = _open_trick(order, laid[len(played)])
    else:
        try:
            settlement = _settle(table, start, laid, leader)
        except Refusal as found:
            refusal = found
    while not current and played and not any(played[-1].cards):
        played.pop()
    tricks = [PlayedTrick(places_in(t), t.winner, n * players) for n, t in enumerate(played)]
    keys = keypad(rules, trumps, tapped.cards)
    return WholeHand(_bid(table, start, trumps), tapped, tricks, current, keys, settlement, refusal)


def _round_from(table: RefereedTable, first: str) -> tuple[str, ...]:
    at = table.order.index(first)
    return table.order[at:] + table.order[:at]


def places_in(trick: Trick) -> list[Place]:
    pairs = zip(trick.players, trick.cards, strict=True)
    return [Place(player, card, won=player == trick.winner) for player, card in pairs]


def _open_trick(order: tuple[str, ...], cards: Cards) -> list[Place]:
    return [
        Place(player, cards[n] if n < len(cards) else "", is_next=n == len(cards))
        for n, player in enumerate(order)
    ]


def _bid(table: RefereedTable, start: dict[str, Any], trumps: Trumps | None) -> str:
    words = f"{start['dealer']} dealt" if "dealer" in start else ""
    if "bidder" in start:
        words = f"{start['bidder']} bid {bid_name(table.rules, start['bid'])}"
    if table.rules.partners == "called":
        alone = start.get("partner", start["bidder"]) == start["bidder"]
        words += " alone" if alone else f" with {start['partner']}"
    return f"{words}, {SUITS[trumps.suit]} trump" if trumps else words


def _settle(
    table: RefereedTable, start: dict[str, Any], tricks: list[Cards], leader: str
) -> Settlement:
    rules, seating = table.rules, table.seating
    bidders = tuple(seating.side_of(start[role]) for role in ("bidder", "partner") if role in start)
    by_seat = sides_in_play(seating, bidders, rules.partners == "called")
    sides = {player: by_seat[player] for player in table.order}
    ruling = rule_on(rules, tricks, trump=start.get("trump"), sides=sides, leader=leader)

    line = {**start, "trump": ruling.trump, "points": ruling.points()}
    if rules.moon and rules.moon.all_tricks and ruling.all_tricks:
        line["all_tricks"] = True
    row = Scoreboard.start(rules, seating.sides).play(parse_line(line)).rows[0]
    taken = row.taken or ()
    listed = [player for player in by_seat if player not in table.unlisted]
    names = [" & ".join(p for p in listed if by_seat[p] == side) for side in range(len(taken))]
    shares = " ".join(f"{name} took {n}." for name, n in zip(names, taken, strict=True))
    verdict = f"The hand holds {counted(sum(taken), 'point')}."
    if row.made is not None:
        bid = bid_name(rules, start["bid"])
        bid = f"the bid of {bid}" if isinstance(start["bid"], int) else f"the {bid}"
        verdict = f"{leader} made {bid}." if row.made else f"{leader} is set on {bid}."
    return Settlement(verdict, shares, point_rows(rules, ruling, names), line)


def point_rows(rules: Rules, ruling: Ruling, names: list[str]) -> list[PointRow]:
    takers = {award.key: names[award.side] for award in ruling.awards}
    return [
        PointRow(point, takers.get(point.key, "Nobody"), why_awarded(rules, ruling, point))
        for point in rules.points
    ]
