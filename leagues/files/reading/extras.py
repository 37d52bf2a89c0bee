"""The last column of exported results: what standings depend on and no other column shows."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from leagues.formats.deciding import Decide
from leagues.limits import NAME_LENGTH
from leagues.ranking.settings import RankingSettings
from scoring.engine.rules import MOST_LINES

Games = Annotated[int, Field(ge=1, le=15)]


class SetUp(BaseModel):
    """How one part of a competition is played and ranked."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    entry_kind: Literal["player", "partnership", "team"]
    rules: dict[str, Any]
    rules_name: str = Field(min_length=1, max_length=NAME_LENGTH)
    games: Games = 1
    decided_by: Decide = Decide.BEST_OF
    tables_per_match: int = Field(default=1, ge=1, le=15)
    ranking: RankingSettings = RankingSettings()
    # A knockout's settings. Its entries are the part's first rows, best seed first.
    knockout: dict[str, Any] | None = None
    double: bool = False


class Extras(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    # On the first row of each part.
    set_up: SetUp | None = None
    # Where the match or the game differs from its part.
    games: Games | None = None
    decided_by: Decide | None = None
    rules: dict[str, Any] | None = None
    # The sheet's lines, which name seats by number. A game known by its totals has one.
    lines: tuple[dict[str, Any], ...] = Field(default=(), max_length=MOST_LINES)
    first_dealer: int = Field(default=0, ge=0)


NO_EXTRAS = Extras()
