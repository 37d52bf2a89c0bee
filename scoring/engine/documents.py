"""The game document: one whole game as JSON in, its result as JSON out."""

from typing import Annotated, Any, Self

from pydantic import Field, StrictBool, StrictStr, model_validator
from pydantic_core import PydanticCustomError

from scoring.engine.finals import judge_final
from scoring.engine.lines import parse_line
from scoring.engine.presets import resolve_rules
from scoring.engine.refusals import Code, Refusal
from scoring.engine.rules import MOST_LINES
from scoring.engine.scoreboard import Scoreboard, result_json
from scoring.engine.shapes import Number, Value, read


class Document(Value):
    """The outside of a game document. Rules and lines are read later, each with its own code."""

    rules: Any
    options: Any = None
    sides: tuple[tuple[StrictStr, ...], ...]
    """The players' names, side by side."""
    first_dealer: StrictStr | None = None
    hands: Annotated[list[Any], Field(max_length=MOST_LINES)] | None = None
    final: tuple[Annotated[int, Field(strict=True)], ...] | None = None
    """Each side's final total, in place of `hands`."""
    winner: Number | tuple[Number, ...] | None = None
    """With `final`: the side that won, or the sides, when the highest total does not say."""
    time: StrictBool = False
    """With `final`: whether time was called."""

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        if (self.hands is None) == (self.final is None):
            raise PydanticCustomError("shape", "A game needs either “hands” or “final”.")
        if self.final is None and (self.winner is not None or self.time):
            raise PydanticCustomError("shape", "“winner” and “time” go with “final”, not “hands”.")
        return self


def score(document: object) -> dict[str, Any]:
    """The result of a game document. Whatever the JSON, it raises nothing but `Refusal`."""
    if not isinstance(document, dict):
        raise Refusal("A game is an object with “rules”, “sides” and “hands”.", code=Code.MALFORMED)
    game = read(Document, document, Code.MALFORMED)
    rules = resolve_rules(game.rules, game.options)
    board = Scoreboard.start(rules, game.sides, game.first_dealer)

    if game.final is not None:
        if len(game.final) != len(game.sides):
            raise Refusal(
                f"Give {len(game.sides)} totals, one for each side. You entered {len(game.final)}.",
                code=Code.MALFORMED,
            )
        outcome = judge_final(rules, game.final, winner=game.winner, time=game.time)
        return {**result_json(game.final, outcome), "dealer": None, "hands": []}

    return board.play_all(map(parse_line, game.hands or ())).as_json()
