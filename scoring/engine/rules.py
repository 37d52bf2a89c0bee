"""A rule set: one immutable value that holds every house rule."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self

from pydantic import Field, StrictBool, model_validator
from pydantic_core import PydanticCustomError

from scoring.engine.points import PointList
from scoring.engine.shapes import Label, Value

TRICKS = 6
MOST_LINES = 500
MOST_CARDS_DEALT = 13
WIDEST_TOTAL = 10_000

Positive = Annotated[int, Field(strict=True, ge=1, le=WIDEST_TOTAL)]


class Moon(Value):
    """A declared bid above the top bid, to take every point."""

    made: Positive | Literal["target", "win"] = "target"
    failed: Positive | Literal["target", "lose"] = "target"
    all_tricks: StrictBool = False
    """Whether it needs all six tricks too."""
    double: StrictBool = False
    """Whether it may be overcalled by a double moon."""
    in_the_hole: Literal["same", "not_allowed", "to_zero"] = "same"
    """What holds for a bidder who is below zero before the hand."""


class Rules(Value):
    """Every house rule of a game. Build one with `resolve_rules`."""

    points: PointList
    """In counting order."""

    min_bid: Positive | None = 2
    """Null for a game with no bidding."""
    all_pass: Literal["stick_dealer", "redeal", "next_dealer", "play"] = "stick_dealer"
    dealer_may_match: StrictBool = False
    raise_again: StrictBool = False
    """Whether the bidding goes on round the table until all but one have passed."""
    top_bid_name: Label | None = None
    sweep: Literal["plain", "wins_when_bid", "wins"] = "plain"
    moon: Moon | None = None
    moon_name: Label = "moon"
    partners: Literal["fixed", "called"] = "fixed"

    target: Positive | None = 11
    hands: Annotated[int, Field(strict=True, ge=1, le=MOST_LINES)] | None = None
    on_tie: Literal["draw", "extra_hand"] = "draw"
    going_out: Literal[
        "bidder_first", "bidder_only", "high_score", "high_score_then_bidder", "count_in_order"
    ] = "bidder_first"
    win_by: Positive | None = None
    floor: Annotated[int, Field(strict=True, ge=-WIDEST_TOTAL, le=0)] | None = None
    lose_at: Annotated[int, Field(strict=True, ge=-WIDEST_TOTAL, le=-1)] | None = None
    lose_on_sets: Annotated[int, Field(strict=True, ge=1, le=MOST_LINES)] | None = None
    """A side that has been set this many times in a game is bust."""

    cards_dealt: Annotated[int, Field(strict=True, ge=TRICKS, le=MOST_CARDS_DEALT)] = TRICKS
    redraw: Literal["none", "to_six", "whole_pack"] = "none"
    """With `whole_pack`, the bidder takes what is left after the others have drawn to six."""
    burying: Literal["spare_trumps", "any_trump"] = "spare_trumps"
    """With `spare_trumps`, only a player with over six may throw trumps, and no point card."""
    low: Literal["holder", "captor"] = "holder"
    follow: Literal["strict", "may_trump", "trumps_only"] = "may_trump"
    trump_by: Literal["first_lead", "naming"] = "naming"
    jokers_rank: Literal["above_ten", "lowest"] = "above_ten"
    """With `lowest`, jokers rank below the two. That does not make a joker Low."""

    @property
    def top_bid(self) -> int:
        """All the points that one hand can hold."""
        return self.points.total

    def moon_stake(self, *, made: bool, double: bool = False) -> int:
        """What a moon adds to the bidder's total, or takes from it."""
        if self.moon is None:
            return 0
        stake = self.moon.made if made else self.moon.failed
        if stake in ("win", "lose"):
            return self.top_bid
        return (stake if isinstance(stake, int) else self.target or 0) * (2 if double else 1)

    def as_json(self) -> dict[str, Any]:
        """The form that `resolve_rules` reads.

        Stored rules are compared as JSON, so a field added since 1.0.0 is left out at its default.
        """
        unused = {name for name, default in _ADDED_FIELDS.items() if getattr(self, name) == default}
        return self.model_dump(mode="json", exclude=unused or None)

    @model_validator(mode="after")
    def _refuse_contradictions(self) -> Self:
        for field, message in (*_in_points(self), *_in_bidding(self), *_in_ending(self)):
            raise PydanticCustomError(
                "contradiction", "{message}", {"field": field, "message": message}
            )
        return self


_ADDED_FIELDS = {name: Rules.model_fields[name].default for name in ("lose_on_sets", "jokers_rank")}


def _in_points(rules: Rules) -> Iterator[tuple[str, str]]:
    keys = [point.key for point in rules.points]
    for point in rules.points:
        if keys.count(point.key) > 1:
            yield "points", f"{point.label} is on the list of points twice."
    if "joker" in keys and ("high_joker" in keys or "low_joker" in keys):
        yield "points", "Score either a lone joker or the high and low jokers, not both."


def _in_bidding(rules: Rules) -> Iterator[tuple[str, str]]:
    if rules.min_bid is None:
        if rules.partners == "called":
            yield "partners", "With no bidding there is no bidder to call a partner."
        if rules.going_out == "bidder_only":
            yield "going_out", "With no bidding there is no bidder, so nobody could go out."
        if rules.moon:
            yield "moon", "A moon is a bid, so a game with no bidding cannot have one."
    elif rules.min_bid > rules.top_bid:
        yield "min_bid", f"The lowest bid cannot be more than the {rules.top_bid} a hand holds."
    if rules.partners == "called" and rules.all_pass == "play":
        yield "all_pass", "With called partners every hand needs a bidder to do the calling."


def _in_ending(rules: Rules) -> Iterator[tuple[str, str]]:
    if rules.moon and rules.target is None and "target" in (rules.moon.made, rules.moon.failed):
        yield "target", "The moon is worth the target, but this game has no target."
    if rules.lose_at is not None and rules.floor is not None and rules.lose_at < rules.floor:
        yield "lose_at", "The losing total is below the lowest total, so nobody could reach it."
    if rules.going_out == "count_in_order" and rules.win_by is not None:
        yield "win_by", "Counted in order, the first to the target wins, so no lead can be needed."
    if rules.partners == "called" and rules.going_out == "count_in_order":
        yield "going_out", "Called partners score each point together, so no order can part them."
    if rules.partners == "called" and rules.win_by is not None:
        yield "win_by", "Called partners score together, so a winning lead cannot be asked for."
