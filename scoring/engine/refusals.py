"""The one exception the engine raises: an answer that a card player can act on."""

from enum import StrEnum
from typing import Any


class Code(StrEnum):
    """Why something was refused, for programs. People read the message."""

    MALFORMED = "malformed"
    BAD_RULES = "bad_rules"
    BAD_SIDES = "bad_sides"
    UNKNOWN_PLAYER = "unknown_player"
    BID_OUT_OF_RANGE = "bid_out_of_range"
    BID_NEEDED = "bid_needed"
    MOON_NOT_ALLOWED = "moon_not_allowed"
    IMPOSSIBLE_POINTS = "impossible_points"
    IMPOSSIBLE_CARDS = "impossible_cards"
    RENEGE = "renege"
    POINTS_NEEDED = "points_needed"
    WINNER_NEEDED = "winner_needed"
    IMPOSSIBLE_SCORE = "impossible_score"
    GAME_OVER = "game_over"


class Refusal(Exception):
    """Something that cannot be scored. `hand` counts lines from 1; None is the whole game."""

    def __init__(self, code: Code, message: str, hand: int | None = None) -> None:
        super().__init__(code, message, hand)
        self.code = code
        self.message = message
        self.hand = hand

    def __str__(self) -> str:
        return self.message

    def on_line(self, number: int) -> "Refusal":
        """The same refusal, pinned to a line of the sheet."""
        return Refusal(self.code, self.message, number)

    def as_json(self) -> dict[str, Any]:
        return {"error": {"code": self.code.value, "hand": self.hand, "message": self.message}}
