"""One step for each version of the archive, which reads the version before it as that version.

A new column or table needs a line in the newest step. A step never changes once it is released:
start the next one.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

ArchiveRow = dict[str, Any]
# The rows of the table with this name, as JSON holds them: a reference is an id, a time is text.
Read = Callable[[str], Iterable[ArchiveRow]]


@dataclass(frozen=True)
class AddColumn:
    table: str
    column: str
    # What an older row gets: a value, or a function of that row.
    value: Any

    def rows(self, read: Read) -> Iterable[ArchiveRow]:
        for row in read(self.table):
            yield row | {self.column: self.value(row) if callable(self.value) else self.value}


@dataclass(frozen=True)
class Rewrite:
    """For a column that is renamed, dropped or worked out from other tables."""

    table: str
    rows: Callable[[Read], Iterable[ArchiveRow]]


@dataclass(frozen=True)
class AddTable:
    table: str
    # Its rows in an older archive, which may be worked out from other tables.
    rows: Callable[[Read], Iterable[ArchiveRow]] = lambda read: ()


Operation = AddColumn | Rewrite | AddTable


def _games_with_competitions(read: Read) -> Iterable[ArchiveRow]:
    of_stage = {row["id"]: row["competition"] for row in read("stages")}
    of_match = {row["id"]: of_stage.get(row["stage"]) for row in read("matches")}
    return (row | {"competition": of_match.get(row["match"])} for row in read("match_games"))


def _competitions_with_tables(read: Read) -> Iterable[ArchiveRow]:
    """A knockout's options held its number of tables, and whether calling was paused."""
    counts, paused = {}, set()
    for stage in read("stages"):
        if count := stage["options"].get("knockout", {}).get("tables"):
            counts[stage["competition"]] = count
        if stage["options"].get("paused") and stage["status"] == "running":
            paused.add(stage["competition"])
    for row in read("competitions"):
        yield row | {"table_count": counts.get(row["id"]), "tables_paused": row["id"] in paused}


def _stages_without_tables(read: Read) -> Iterable[ArchiveRow]:
    for row in read("stages"):
        options = {key: value for key, value in row["options"].items() if key != "paused"}
        if knockout := options.get("knockout"):
            options["knockout"] = {key: knockout[key] for key in knockout if key != "tables"}
        yield row | {"options": options}


# Each step is listed under the version that it leads to.
STEPS: dict[int, list[Operation]] = {
    2: [
        AddColumn("clubs", "listed", False),
        # Phones knew these rows by their ids.
        AddColumn("players", "stable_id", lambda row: str(row["id"])),
        AddColumn("entries", "stable_id", lambda row: str(row["id"])),
        AddTable("former_rosters"),
        AddTable("former_places"),
        AddColumn("sides", "former_roster", None),
        AddColumn("stage_entries", "former_roster", None),
        AddColumn("mentions", "former_roster", None),
        AddTable("earlier_fees"),
        AddColumn("substitutions", "added_player", False),
        AddColumn("games", "dealer_change", None),
        AddColumn("rounds", "opened_on", None),
        AddColumn("nights", "finished", False),
        AddColumn("nights", "called_off", False),
        AddColumn("nights", "reason", ""),
        AddColumn("stage_entries", "given_up", {}),
        AddColumn("match_games", "correctable_until", None),
        Rewrite("match_games", _games_with_competitions),
        # Rules of this name, and no others, were seated as three pairs.
        AddColumn(
            "stages", "preset", lambda row: "juniper" if row["rules_name"] == "Juniper" else ""
        ),
    ],
    3: [
        AddColumn("imports", "answers", {}),
        AddColumn("match_games", "copy_of", None),
        AddColumn("nights", "opened", False),
        AddColumn("rounds", "drawn_from", {}),
        AddTable("departures"),
        AddColumn("nights", "starts_at", None),
        AddColumn("nights", "place", ""),
        AddColumn("nights", "notice", ""),
        AddColumn("matches", "table_by_hand", False),
        AddColumn("matches", "called_at", None),
        Rewrite("competitions", _competitions_with_tables),
        Rewrite("stages", _stages_without_tables),
        AddColumn("prizes", "consolation", False),
        AddColumn("sides", "seats_former_roster", False),
    ],
    4: [
        AddColumn("clubs", "description", ""),
        AddColumn("clubs", "contact", ""),
        AddColumn("clubs", "starts_at", None),
        AddColumn("clubs", "place", ""),
        AddColumn("competitions", "description", ""),
        AddColumn("competitions", "contact", ""),
        AddColumn("competitions", "starts_at", None),
        AddColumn("competitions", "place", ""),
        AddColumn("matches", "own_starts_at", None),
        AddColumn("matches", "own_place", ""),
        AddTable("notices"),
        AddColumn("players", "is_substitute", False),
        AddTable("personal_links"),
        AddTable("mailboxes"),
        AddTable("mailings"),
        AddTable("emails"),
        AddTable("absences"),
        AddTable("asks"),
        AddTable("absence_settings"),
        AddColumn("purses", "dues", 0),
        AddColumn("purses", "pot_amount", 0),
        AddColumn("purses", "pot_share", 0),
        AddColumn("payments", "player", None),
        AddColumn("payments", "prize", ""),
        AddColumn("payments", "reason", ""),
        AddColumn("payments", "waived", False),
        AddTable("named_prizes"),
        AddTable("cash_lines"),
        AddColumn("competitions", "sign_up_open", False),
        AddColumn("competitions", "sign_up_places", None),
        AddColumn("competitions", "sign_up_closes_at", None),
        AddTable("sign_ups"),
        AddTable("sign_up_people"),
    ],
    5: [
        AddColumn("competitions", "tables_out_of_use", []),
    ],
}
VERSION = max(STEPS)


def tables_added_since(version: int) -> set[str]:
    return {change.table for change in _since(version) if isinstance(change, AddTable)}


def upgraded(read: Read, version: int) -> Read:
    """Read an archive of that version as one of the newest."""
    for operation in _since(version):
        read = partial(_read_through, operation, read)
    return read


def _since(version: int) -> list[Operation]:
    return [operation for step in range(version + 1, VERSION + 1) for operation in STEPS[step]]


def _read_through(operation: Operation, read: Read, table: str) -> Iterable[ArchiveRow]:
    return operation.rows(read) if table == operation.table else read(table)
