"""The named games. A preset is data: no code looks at its key."""

from collections.abc import Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from types import MappingProxyType
from typing import Any

from scoring.engine.refusals import Code, Refusal
from scoring.engine.rules import Rules
from scoring.engine.shapes import read
from scoring.engine.wording import quoted


@dataclass(frozen=True, slots=True)
class Preset:
    """A well-known rule set, and the table it is usually played at."""

    key: str
    title: str
    blurb: str
    rules: Rules
    sides: int
    players_per_side: int


def _preset(
    key: str, title: str, blurb: str, points: str, table: tuple[int, int] = (2, 2), **fields: Any
) -> Preset:
    """In `points`, "three=3" gives a value other than 1 and "jack?" marks an optional point."""
    listed = []
    for word in points.split():
        name, _, value = word.rstrip("?").partition("=")
        listed.append({"key": name, "value": int(value or 1), "optional": word.endswith("?")})
    return Preset(key, title, blurb, Rules.model_validate({"points": listed, **fields}), *table)


_FOUR = "high low jack? game?"
_TEN = "high jack off_jack high_joker low_joker ten three=3 low"
_WHOLE_PACK: dict[str, Any] = {"cards_dealt": 9, "redraw": "whole_pack"}
_TRUMPS_ONLY: dict[str, Any] = {**_WHOLE_PACK, "follow": "trumps_only"}

# fmt: off
_ALL = (
    _preset(
        "four-point", "Four-point Pitch",
        "High, Low, Jack and Game, to 11. Also called Setback and Partnership Pitch.",
        _FOUR, low="captor", trump_by="first_lead", top_bid_name="smudge",
    ),
    _preset(
        "auction", "Auction Pitch",
        "Four points, with bids from 1 that may be raised again. Suit must be followed.",
        _FOUR, min_bid=1, follow="strict", all_pass="next_dealer", raise_again=True,
        trump_by="first_lead",
    ),
    _preset(
        "high-low-jack", "High-Low-Jack",
        "Three points and no count for Game, to 11.",
        "high low jack?", min_bid=1, follow="strict", all_pass="next_dealer",
        trump_by="first_lead",
    ),
    _preset(
        "smudge", "Smudge",
        "Four points, to 21. You must bid to win, and a smudge of all six tricks is worth 5.",
        _FOUR, target=21, low="captor", going_out="bidder_only", dealer_may_match=True,
        moon={"made": 5, "failed": 5, "all_tricks": True}, moon_name="smudge",
        trump_by="first_lead",
    ),
    _preset(
        "five-point", "Five-point Pitch",
        "The four points and the off-jack, to 21.",
        "high low jack? off_jack? game?", target=21, trump_by="first_lead",
    ),
    _preset(
        "contway", "Contway",
        "Six points, with a joker and a redraw, to 11. Nobody goes below zero.",
        "high low jack? off_jack? joker? game?", floor=0, redraw="to_six", burying="any_trump",
    ),
    _preset(
        "seven-point", "Seven-point Pitch",
        "Ten-point without the three, to 21, with a moon and a double moon.",
        "high jack off_jack high_joker low_joker ten low", min_bid=4, target=21,
        moon={"double": True}, **_TRUMPS_ONLY,
    ),
    _preset(
        "nine-point", "Nine-point Pitch",
        "The four points and the five of trumps, which is worth five. To 31.",
        "high low jack? five=5? game?", min_bid=3, target=31, trump_by="first_lead",
    ),
    _preset(
        "ten-point", "Ten-point Pitch",
        "Both jokers, the off-jack and the three, to 52. Ten bid and made wins outright.",
        _TEN, target=52, sweep="wins_when_bid", **_WHOLE_PACK,
    ),
    _preset(
        "ten-point-trumps", "Ten-point, trumps only",
        "Ten points, to 52. Only trumps count, and a player with none left is out.",
        _TEN, target=52, **_TRUMPS_ONLY,
    ),
    _preset(
        "ten-point-31", "Ten-point to 31",
        "A shorter ten-point game, with bids from 4, a moon and a double moon.",
        _TEN, min_bid=4, target=31, moon={"double": True}, **_TRUMPS_ONLY,
    ),
    _preset(
        "oklahoma", "Oklahoma ten-point",
        "Ten points from a deal of six, with bids from 1. Other games go by this name too.",
        _TEN, min_bid=1, target=52, sweep="wins_when_bid", redraw="whole_pack",
    ),
    _preset(
        "juniper", "Juniper",
        "Ten-point for three pairs. There is no redraw, so a point card may be missing.",
        "high jack? off_jack? high_joker? low_joker? ten? three=3? low", table=(3, 2),
        target=52, sweep="wins_when_bid", cards_dealt=8,
    ),
    _preset(
        "call-partner", "Call your partner",
        "Ten-point for five, to 42. The bidder calls a partner each hand and all score alone.",
        _TEN, table=(5, 1), min_bid=4, target=42, partners="called", **_TRUMPS_ONLY,
    ),
    _preset(
        "eleven-point", "Eleven-point Pitch",
        "Ten-point and the off-ace, to 52.",
        f"{_TEN} off_ace", min_bid=5, target=52, **_TRUMPS_ONLY,
    ),
    _preset(
        "thirteen-point", "Thirteen-point Pitch",
        "Ten-point and the off-three, which is worth three. To 52.",
        f"{_TEN} off_three=3", min_bid=5, target=52, **_TRUMPS_ONLY,
    ),
    _preset(
        "smear", "Smear",
        "Up to ten points, with both jokers, the three and a count for Game. To 52.",
        "high low jack? off_jack? high_joker? low_joker? three=3? game?", target=52,
    ),
    _preset(
        "pedro", "Pedro",
        "Fourteen points, ten of them in the two fives of trump's colour. To 62.",
        "high jack ten five=5 off_five=5 low", min_bid=7, target=62, **_TRUMPS_ONLY,
    ),
    _preset(
        "nine-five", "Nine-five",
        "The four points, with the nine and five of trumps at face value. To 100.",
        "high low jack? nine=9? five=5? game?", min_bid=9, target=100, all_pass="next_dealer",
    ),
    _preset(
        "seven-up", "Seven Up",
        "The ancestor of Pitch. No bidding: trump is turned up and points count in order to 7.",
        "gift? turned_jack? high low jack? game?", min_bid=None, target=7,
        going_out="count_in_order",
    ),
)
# fmt: on

PRESETS: Mapping[str, Preset] = MappingProxyType({preset.key: preset for preset in _ALL})


def resolve_rules(rules: object, options: object = None) -> Rules:
    """The rules that a preset's key, a `Rules` or its JSON stands for.

    `options` replaces whole fields. Refuses with `bad_rules`.
    """
    if isinstance(rules, str):
        rules = _find(rules).rules
    if isinstance(rules, Rules) and options in (None, {}):
        return rules
    if not isinstance(rules, Rules | dict):
        raise Refusal("The rules are a preset's name, or an object of fields.", code=Code.BAD_RULES)
    if options is None:
        options = {}
    if not isinstance(options, dict):
        raise Refusal('The options are an object, such as {"target": 21}.', code=Code.BAD_RULES)
    return read(Rules, {**dict(rules), **options}, Code.BAD_RULES)


def _find(key: str) -> Preset:
    if key in PRESETS:
        return PRESETS[key]
    close = get_close_matches(key[:100].lower(), PRESETS, n=1)
    hint = f"Did you mean “{close[0]}”?" if close else f"Choose from: {', '.join(PRESETS)}."
    raise Refusal(f"There is no preset called {quoted(key)}. {hint}", code=Code.BAD_RULES)
