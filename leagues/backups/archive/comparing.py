"""Compares a club in an archive with the club in the database, by a summary made from each."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from leagues.backups.archive.contents import BY_NAME
from leagues.backups.archive.upgrades import ArchiveRow, Read
from leagues.backups.archive.zip_file import rows_of
from leagues.clubs.services.erasing import is_erased
from leagues.core.names import in_name_order
from leagues.models import Club, MatchSide
from scoring.engine.wording import counted, listed

# The column that holds each table's access key.
KEY_COLUMNS = {"tables": "key", "nights": "code", "matches": "key", "games": "key"}
# A club's access settings, which a restore leaves as they are today.
CLUB_ACCESS_COLUMNS = ("visibility", "listed", "link_key")
_MOST_NAMED = 30

# Each player's row in the archive, and their row today.
ErasedPlayers = list[tuple[ArchiveRow, ArchiveRow]]


class Key(NamedTuple):
    row_id: Hashable
    value: str


@dataclass
class ClubSummary:
    club: ArchiveRow
    # Names, by slug.
    competitions: dict[str, str] = field(default_factory=dict)
    players: list[ArchiveRow] = field(default_factory=list)
    # The last line of each game that has one, by the game's id.
    sheets: dict[str, str] = field(default_factory=dict)
    # Payments, forfeits and other rows that are on no score sheet, by a noun such as "payment".
    records: dict[str, Counter[Hashable]] = field(default_factory=lambda: defaultdict(Counter))
    # For each table, its keys by what they open. Ids would not do, since a restore changes them.
    keys: dict[str, dict[Hashable, Key]] = field(default_factory=lambda: defaultdict(dict))


def summarise_today(clubs: list[Club]) -> dict[str, ClubSummary]:
    return summarise(lambda name: (row for club in clubs for row in rows_of(BY_NAME[name], club)))


def summarise(read: Read) -> dict[str, ClubSummary]:
    """By the club's slug."""
    clubs = {row["id"]: ClubSummary(row) for row in read("clubs")}
    for row in read("players"):
        clubs[row["club"]].players.append(row)
    competitions = {}
    for row in read("competitions"):
        clubs[row["club"]].competitions[row["slug"]] = row["name"]
        competitions[row["id"]] = clubs[row["club"]], row["slug"]
    entries = {row["id"]: (row["competition"], row["number"]) for row in read("entries")}
    for noun, entry, what in _records(read):
        competition, number = entries[entry]
        summary, slug = competitions[competition]
        summary.records[noun][slug, number, what] += 1
    purses = {row["id"]: competitions[row["competition"]] for row in read("purses")}
    for table, noun in (("cash_lines", "cash book line"), ("named_prizes", "named prize")):
        for row in read(table):
            summary, slug = purses[row["purse"]]
            summary.records[noun][slug, row["kind"], str(row["date"]), row["amount"]] += 1
    for table, row, competition, opens in _rows_with_keys(read, entries):
        summary, slug = competitions[competition]
        summary.keys[table][slug, opens] = Key(row["id"], row[KEY_COLUMNS[table]])
        if table == "games" and row["last"]:
            summary.sheets[str(row["id"])] = str(row["last"])
    return {summary.club["slug"]: summary for summary in clubs.values()}


def differences(backup: ClubSummary, today: ClubSummary) -> list[str]:
    """What restoring the backup would lose and bring back, in sentences."""
    lost_sheets = [game for game, last in today.sheets.items() if backup.sheets.get(game) != last]
    backed_up = {row["stable_id"] for row in backup.players}
    new_players = [row for row in today.players if row["stable_id"] not in backed_up]
    lost = [
        *(name for slug, name in today.competitions.items() if slug not in backup.competitions),
        *_records_only_in(today, backup),
        *_counted_if_any(len(new_players), "new player"),
        *_counted_if_any(len(lost_sheets), "game", "what was scored in {}"),
    ]
    back = [
        *(name for slug, name in backup.competitions.items() if slug not in today.competitions),
        *_counted_if_any(len(backup.sheets.keys() - today.sheets.keys()), "game"),
        *_records_only_in(backup, today),
    ]
    return [
        *([f"Lost: {listed(lost)}."] if lost else []),
        *([f"Brought back: {listed(back)}."] if back else []),
        *_names(backup.players, today.players),
    ]


def erased_since(backup: list[ArchiveRow], today: list[ArchiveRow]) -> ErasedPlayers:
    """The players who have a name in the backup and have been erased since."""
    by_id = {row["stable_id"]: row for row in today}
    pairs = [(old, by_id[old["stable_id"]]) for old in backup if old["stable_id"] in by_id]
    same_name = [old["name"] == now["name"] for old, now in pairs if not is_erased(now["name"])]
    if same_name.count(False) > same_name.count(True):
        return []  # Two sites of release 1.0.0 gave the same ids to different people.
    return [
        (old, now) for old, now in pairs if is_erased(now["name"]) and not is_erased(old["name"])
    ]


def staying_erased(erased: ErasedPlayers) -> list[str]:
    names = in_name_order(now["name"] for _, now in erased)
    return [f"Players who were erased since stay erased: {listed(names)}."] if names else []


def _records(read: Read) -> Iterator[tuple[str, int, Hashable]]:
    """Yields a noun, the entry's id, and the values that identify the record."""
    for row in read("payments"):
        yield "payment", row["entry"], (str(row["date"]), row["amount"])
    for row in read("adjustments"):
        yield "points adjustment", row["entry"], (row["round_number"], row["points"])
    nights = {row["id"]: str(row["date"]) for row in read("nights")}
    for row in read("night_totals"):
        yield "night total", row["entry"], (nights[row["night"]], row["points"])
    for row in read("stage_entries"):
        if row["withdrawn_from"] is not None:
            yield "withdrawal", row["entry"], row["withdrawn_from"]
    numbers = {row["id"]: row["number"] for row in read("matches")}
    forfeit = MatchSide.State.FORFEIT
    forfeited = {row["id"]: row["match"] for row in read("sides") if row["state"] == forfeit}
    for row in read("side_entries"):
        if row["matchside"] in forfeited:
            yield "forfeit", row["entry"], numbers[forfeited[row["matchside"]]]


def _rows_with_keys(
    read: Read, entries: dict[int, tuple[int, int]]
) -> Iterable[tuple[str, ArchiveRow, int, Hashable]]:
    """Yields the table's name, the row, its competition's id, and what its key opens there."""
    for row in read("tables"):
        yield "tables", row, row["competition"], row["number"]
    for row in read("nights"):
        yield "nights", row, row["competition"], str(row["date"])
    stages = {row["id"]: (row["competition"], row["number"]) for row in read("stages")}
    matches = {row["id"]: row["match"] for row in read("sides")}
    playing = defaultdict(set)
    for row in read("side_entries"):
        playing[matches[row["matchside"]]].add(entries[row["entry"]][1])
    for row in read("matches"):
        competition, stage = stages[row["stage"]]
        yield "matches", row, competition, (stage, row["number"], frozenset(playing[row["id"]]))
    hosted = {str(row["game"]): row["competition"] for row in read("match_games")}
    for row in read("games"):
        if str(row["id"]) in hosted:
            yield "games", row, hosted[str(row["id"])], str(row["id"])


def _names(backup: list[ArchiveRow], today: list[ArchiveRow]) -> Iterator[str]:
    erased = erased_since(backup, today)
    yield from staying_erased(erased)
    named = {old["name"] for old in backup if not is_erased(old["name"])}
    named -= {old["name"] for old, _ in erased}
    if back := in_name_order(named - {now["name"] for now in today}):
        more = _counted_if_any(max(0, len(back) - _MOST_NAMED), "other")
        shown = listed([*back[:_MOST_NAMED], *more])
        yield f"Names that the club no longer has come back: {shown}."


def _records_only_in(one: ClubSummary, other: ClubSummary) -> Iterator[str]:
    for noun, records in one.records.items():
        yield from _counted_if_any((records - other.records[noun]).total(), noun)


def _counted_if_any(number: int, noun: str, wording: str = "{}") -> list[str]:
    return [wording.format(counted(number, noun))] if number else []
