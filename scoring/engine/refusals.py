"""The one exception for what a person can put right, in the engine and in the app."""

from enum import StrEnum
from typing import Any


class Code(StrEnum):
    """Why the engine refused something, for programs. People read the message."""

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
    """The message names the cause and says what to change. Any other exception is a bug.

    The engine always gives a `code`. `hand` counts lines from 1; None is the whole game.
    """

    def __init__(self, message: str, *, code: Code | None = None, hand: int | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.code = code
        self.hand = hand

    def on_line(self, number: int) -> "Refusal":
        """The same refusal, pinned to a line of the sheet."""
        return Refusal(self.message, code=self.code, hand=number)

    def as_json(self) -> dict[str, Any]:
        code = self.code.value if self.code else "invalid"
        return {"error": {"code": code, "hand": self.hand, "message": self.message}}
