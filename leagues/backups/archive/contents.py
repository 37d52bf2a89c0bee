"""What an archive holds. Tables are listed so that each refers only to those before it.

A change to these tables or their columns needs a line in `upgrades`.
"""

from dataclasses import dataclass, field
from typing import Any, Literal

from django.db.models import Field, Model
from pydantic import AwareDatetime, BaseModel, ConfigDict, PositiveInt

from leagues import models
from leagues.backups.archive.upgrades import ArchiveRow
from pitchleague.accounts.models import ApiToken, User
from scoring.models import Game, Hand, Scorer

FORMAT = "pitchleague-archive"
MANIFEST = "manifest.json"


@dataclass(frozen=True)
class ArchiveTable:
    name: str
    model: type[Model]
    # The lookup from a row to its club. Rows of a table with none are only in a site's archive.
    club: str | None
    # Columns that mean nothing on another site, and the value they are restored with.
    left_out: ArchiveRow = field(default_factory=dict)

    @property
    def file(self) -> str:
        return f"{self.name}.jsonl"

    @property
    def columns(self) -> "dict[str, Field[Any, Any]]":
        fields = self.model._meta.concrete_fields
        return {column.name: column for column in fields if column.name not in self.left_out}


class TableListing(BaseModel):
    rows: int
    sha256: str


class Manifest(BaseModel):
    model_config = ConfigDict(frozen=True)

    format: str
    version: PositiveInt
    scope: Literal["site", "club"]
    created_at: AwareDatetime
    made_by: str
    tables: dict[str, TableListing]


_COMPETITION = "competition__club"
_STAGE = f"stage__{_COMPETITION}"
_NIGHT = f"night__{_COMPETITION}"
_MATCH = f"match__{_STAGE}"
_GAME = f"link__{_COMPETITION}"
_NEVER_SENT_AGAIN: ArchiveRow = {"address": "", "due_at": None, "in_flight": False}
_COUNTERS: ArchiveRow = {
    "version": 0,
    "live_version": 0,
    "outlook_version": 0,
    "results_version": 0,
}

TABLES = (
    ArchiveTable("users", User, None),
    ArchiveTable("api_tokens", ApiToken, None),
    ArchiveTable("clubs", models.Club, "pk", {"results_version": 0, "hidden_at": None}),
    ArchiveTable("memberships", models.Membership, None),
    ArchiveTable("house_rules", models.HouseRules, "club"),
    ArchiveTable("players", models.Player, "club"),
    ArchiveTable("partnerships", models.Partnership, "club"),
    ArchiveTable(
        "competitions",
        models.Competition,
        "club",
        _COUNTERS,
    ),
    ArchiveTable("entries", models.Entry, _COMPETITION),
    ArchiveTable("roster_places", models.RosterPlace, f"entry__{_COMPETITION}"),
    ArchiveTable("former_rosters", models.FormerRoster, f"entry__{_COMPETITION}"),
    ArchiveTable("former_places", models.FormerPlace, f"former_roster__entry__{_COMPETITION}"),
    ArchiveTable("stages", models.Stage, _COMPETITION),
    ArchiveTable("stage_entries", models.StageEntry, _STAGE),
    ArchiveTable("nights", models.Night, _COMPETITION),
    ArchiveTable("notices", models.Notice, _COMPETITION),
    ArchiveTable("rounds", models.Round, _STAGE),
    ArchiveTable("tables", models.Table, _COMPETITION),
    ArchiveTable("check_ins", models.CheckIn, _NIGHT),
    ArchiveTable("substitutions", models.Substitution, _NIGHT),
    ArchiveTable("departures", models.Departure, f"round__{_STAGE}"),
    ArchiveTable("games", Game, _GAME),
    ArchiveTable("hands", Hand, f"game__{_GAME}"),
    ArchiveTable("scorers", Scorer, f"game__{_GAME}"),
    ArchiveTable("matches", models.Match, _STAGE),
    ArchiveTable("sides", models.MatchSide, _MATCH),
    ArchiveTable("side_entries", models.MatchSide.entries.through, f"matchside__{_MATCH}"),
    ArchiveTable("match_games", models.MatchGame, _COMPETITION),
    ArchiveTable("seats", models.Seat, _GAME),
    ArchiveTable("adjustments", models.Adjustment, _STAGE),
    ArchiveTable("night_totals", models.NightTotal, _STAGE),
    ArchiveTable("purses", models.Purse, _COMPETITION),
    ArchiveTable("prizes", models.Prize, f"purse__{_COMPETITION}"),
    ArchiveTable("earlier_fees", models.EarlierFee, f"purse__{_COMPETITION}"),
    ArchiveTable("own_fees", models.OwnFee, f"entry__{_COMPETITION}"),
    ArchiveTable("payments", models.Payment, f"entry__{_COMPETITION}"),
    ArchiveTable("personal_links", models.PersonalLink, "player__club"),
    ArchiveTable("mailboxes", models.Mailbox, "club"),
    ArchiveTable("mailings", models.Mailing, "club", {"writer": "", "about": {}}),
    ArchiveTable("emails", models.Email, "mailing__club", _NEVER_SENT_AGAIN),
    ArchiveTable("absences", models.Absence, _NIGHT, {"asking": False}),
    ArchiveTable("asks", models.Ask, _NIGHT, {"email": None}),
    ArchiveTable("absence_settings", models.AbsenceSettings, _COMPETITION, {"reminded_for": None}),
    ArchiveTable("named_prizes", models.NamedPrize, f"purse__{_COMPETITION}"),
    ArchiveTable("cash_lines", models.CashLine, f"purse__{_COMPETITION}"),
    ArchiveTable("sign_ups", models.SignUp, _COMPETITION, {"news_email": None}),
    ArchiveTable("sign_up_people", models.SignUpPerson, f"sign_up__{_COMPETITION}"),
    ArchiveTable("imports", models.Import, "club", {"made": {}, "changed": []}),
    ArchiveTable("changes", models.Change, "club"),
    ArchiveTable("mentions", models.Mention, "change__club"),
)
BY_NAME = {table.name: table for table in TABLES}


def tables_of(scope: str) -> list[ArchiveTable]:
    return [table for table in TABLES if table.club or scope == "site"]
