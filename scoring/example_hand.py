"""The hand that "How to play" shows. Only its cards are written here: the engine does the rest."""

from dataclasses import dataclass

from scoring.engine import PRESETS, Scoreboard, parse_line
from scoring.engine.cards import EVERY_CARD, SUITS, Trumps
from scoring.engine.explanations import why_it_wins
from scoring.referee.hand import Place, PointRow, places_in, point_rows

_SIDES = (("Ann", "Cal"), ("Bea", "Dov"))
_BIDDER, _BID = "Ann", 3
_TRICKS = "AH 5H 3H 9H, KS AS 4S 10S, KD 10D 3D JH, QC 8C 5C 2H, 9S 7C 6S AD, 8D QH 4D 10C"


@dataclass(frozen=True)
class ExplainedTrick:
    places: list[Place]
    winner: str
    reason: str


@dataclass(frozen=True)
class ExampleHand:
    bidder: str
    bid: int
    held: list[str]
    trump: str
    tricks: list[ExplainedTrick]
    points: list[PointRow]
    made: bool
    scores: dict[str, int]


def example_hand() -> ExampleHand:
    rules = PRESETS["four-point"].rules
    cards = [trick.split() for trick in _TRICKS.split(",")]
    line = parse_line({"bidder": _BIDDER, "bid": _BID, "tricks": cards})
    (row,) = Scoreboard.start(rules, _SIDES).play(line).rows
    assert row.ruling is not None
    ruling, names = row.ruling, [" & ".join(side) for side in _SIDES]
    trumps = Trumps.of(rules, ruling.trump)
    held = {trick.cards[trick.players.index(_BIDDER)] for trick in ruling.tricks}
    return ExampleHand(
        bidder=_BIDDER,
        bid=_BID,
        held=[card for card in EVERY_CARD if card in held],
        trump=SUITS[ruling.trump],
        tricks=[
            ExplainedTrick(places_in(trick), trick.winner, " ".join(why_it_wins(trumps, played)))
            for trick, played in zip(ruling.tricks, cards, strict=True)
        ],
        points=point_rows(rules, ruling, names),
        made=bool(row.made),
        scores=dict(zip(names, row.change, strict=True)),
    )
