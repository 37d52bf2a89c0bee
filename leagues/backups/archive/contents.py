"""What an archive holds. Tables are listed so that each refers only to those before it.

A change to these tables or their columns needs a line in `upgrades`.
"""

from dataclasses import dataclass, field
from typing import Any, Literal

from django.db.models import Field, Model
from pydantic import AwareDatetime, BaseModel, ConfigDict, PositiveInt

from leagues import models
from leagues.backups.archive.upgrades import Row
from pitchleague.accounts.models import ApiToken, User
from scoring.models import Game, Hand, Scorer

FORMAT = "pitchleague-archive"
MANIFEST = "manifest.json"


@dataclass(frozen=True)
class Table:
    name: str
    model: type[Model]
    # The lookup from a row to its club. Rows of a table with none are only in a site's archive.
    club: str | None
    # Columns that mean nothing on another site, and the value they are restored with.
    left_out: Row = field(default_factory=dict)

    @property
    def file(self) -> str:
        return f"{self.name}.jsonl"

    @property
    def columns(self) -> "dict[str, Field[Any, Any]]":
        fields = self.model._meta.concrete_fields
        return {column.name: column for column in fields if column.name not in self.left_out}


class Listed(BaseModel):
    rows: int
    sha256: str


class Manifest(BaseModel):
    model_config = ConfigDict(frozen=True)

    format: str
    version: PositiveInt
    scope: Literal["site", "club"]
    created_at: AwareDatetime
    made_by: str
    tables: dict[str, Listed]


_COMPETITION = "competition__club"
_STAGE = f"stage__{_COMPETITION}"
_NIGHT = f"night__{_COMPETITION}"
_MATCH = f"match__{_STAGE}"
_GAME = f"link__{_COMPETITION}"

TABLES = (
    Table("users", User, None),
    Table("api_tokens", ApiToken, None),
    Table("clubs", models.Club, "pk", {"results_version": 0}),
    Table("memberships", models.Membership, None),
    Table("house_rules", models.HouseRules, "club"),
    Table("players", models.Player, "club"),
    Table("partnerships", models.Partnership, "club"),
    Table("competitions", models.Competition, "club", {"version": 0, "live_version": 0}),
    Table("entries", models.Entry, _COMPETITION),
    Table("roster_places", models.RosterPlace, f"entry__{_COMPETITION}"),
    Table("stages", models.Stage, _COMPETITION),
    Table("stage_entries", models.StageEntry, _STAGE),
    Table("nights", models.Night, _COMPETITION),
    Table("rounds", models.Round, _STAGE),
    Table("tables", models.Table, _COMPETITION),
    Table("check_ins", models.CheckIn, _NIGHT),
    Table("substitutions", models.Substitution, _NIGHT),
    Table("games", Game, _GAME),
    Table("hands", Hand, f"game__{_GAME}"),
    Table("scorers", Scorer, f"game__{_GAME}"),
    Table("matches", models.Match, _STAGE),
    Table("sides", models.MatchSide, _MATCH),
    Table("side_entries", models.MatchSide.entries.through, f"matchside__{_MATCH}"),
    Table("match_games", models.MatchGame, _COMPETITION),
    Table("seats", models.Seat, _GAME),
    Table("adjustments", models.Adjustment, _STAGE),
    Table("night_totals", models.NightTotal, _STAGE),
    Table("purses", models.Purse, _COMPETITION),
    Table("prizes", models.Prize, f"purse__{_COMPETITION}"),
    Table("own_fees", models.OwnFee, f"entry__{_COMPETITION}"),
    Table("payments", models.Payment, f"entry__{_COMPETITION}"),
    Table("imports", models.Import, "club", {"made": {}, "changed": []}),
    Table("changes", models.Change, "club"),
    Table("mentions", models.Mention, "change__club"),
)
BY_NAME = {table.name: table for table in TABLES}


def tables_of(scope: str) -> list[Table]:
    return [table for table in TABLES if table.club or scope == "site"]
