"""The organiser's choices about how a table is ranked."""

from datetime import date
from enum import StrEnum
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator

# Halves are exact in binary, so sums of them never differ by a rounding error.
LeaguePoints = Annotated[float, Field(ge=-100, le=100, multiple_of=0.5)]


class Measure(StrEnum):
    """What a table is ranked by first."""

    WINS = "wins"
    PERCENTAGE = "percentage"
    LEAGUE_POINTS = "league_points"
    TOTAL_POINTS = "total_points"
    AVERAGE = "average"
    DIFFERENCE = "difference"

    @property
    def needs_scores(self) -> bool:
        return self not in (Measure.WINS, Measure.PERCENTAGE, Measure.LEAGUE_POINTS)

    @property
    def is_rate(self) -> bool:
        """It does not grow with the number of matches played."""
        return self in (Measure.PERCENTAGE, Measure.AVERAGE)


class TieBreak(StrEnum):
    HEAD_TO_HEAD = "head_to_head"
    DIFFERENCE = "difference"
    POINTS_FOR = "points_for"
    WINS = "wins"
    FEWEST_SETS = "fewest_sets"
    BUCHHOLZ = "buchholz"
    MEDIAN_BUCHHOLZ = "median_buchholz"
    BY_HAND = "by_hand"


class Award(BaseModel):
    """What an entry gets for a match that it did not play."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    score: Literal["nothing", "fixed", "average"] = "nothing"
    points: int = Field(default=0, ge=-10_000, le=10_000, description="The fixed score.")
    result: Literal["none", "win", "draw", "loss"] = "none"


class RankingSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    measure: Measure = Measure.WINS
    tie_breaks: tuple[TieBreak, ...] = (
        TieBreak.HEAD_TO_HEAD,
        TieBreak.DIFFERENCE,
        TieBreak.POINTS_FOR,
        TieBreak.BY_HAND,
    )
    wins_count: Literal["matches", "games"] = "matches"
    win: LeaguePoints = 2
    draw: LeaguePoints = 1
    loss: LeaguePoints = 0

    bye: Award = Award()
    sit_out: Award = Award()
    forfeit_win: Award = Award(result="win")
    forfeit_loss: Award = Award(result="loss")
    before_joining: Award = Award()
    after_withdrawing: Award = Award()

    drop_worst: int = Field(default=0, ge=0, le=100, description="Nights left out for each entry.")
    minimum_games: int = Field(default=0, ge=0, le=10_000, description="To be given a place.")
    halves: bool = False
    second_half_starts: date | None = Field(default=None, description="Else the middle night.")

    @field_validator("tie_breaks")
    @classmethod
    def _each_once(cls, tie_breaks: tuple[TieBreak, ...]) -> tuple[TieBreak, ...]:
        if len(set(tie_breaks)) < len(tie_breaks):
            raise ValueError("Each tie-break can be used only once.")
        return tie_breaks
