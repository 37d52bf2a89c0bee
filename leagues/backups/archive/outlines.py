"""A short form of a club, made alike from an archive and from the database, to compare the two."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field

from leagues.backups.archive.contents import BY_NAME
from leagues.backups.archive.upgrades import ArchiveRow, Read
from leagues.backups.archive.writing import rows_of
from leagues.models import Club, MatchSide

# The column of each table that lets someone in. The club's own is in `KEPT_OF_A_CLUB`.
KEY_COLUMNS = {"tables": "key", "nights": "code", "matches": "key", "games": "key"}
KEPT_OF_A_CLUB = ("visibility", "listed", "link_key")


@dataclass(frozen=True)
class Key:
    row_id: Hashable
    value: str


@dataclass
class Outline:
    club: ArchiveRow
    # Names, by slug.
    competitions: dict[str, str] = field(default_factory=dict)
    players: list[ArchiveRow] = field(default_factory=list)
    # The last line of each game that has one, by the game's id.
    sheets: dict[str, str] = field(default_factory=dict)
    # What organisers entered that is on no score sheet, by what it is called.
    records: dict[str, Counter[Hashable]] = field(default_factory=lambda: defaultdict(Counter))
    # For each table, its keys by what they open. Ids would not do, since a restore changes them.
    keys: dict[str, dict[Hashable, Key]] = field(default_factory=lambda: defaultdict(dict))


def outlines_today(clubs: list[Club]) -> dict[str, Outline]:
    def read(name: str) -> Iterator[ArchiveRow]:
        for club in clubs:
            yield from rows_of(BY_NAME[name], club)

    return outlines(read)


def outlines(read: Read) -> dict[str, Outline]:
    """Each club's, by its slug."""
    clubs = {row["id"]: Outline(row) for row in read("clubs")}
    for row in read("players"):
        clubs[row["club"]].players.append(row)
    competitions = {}
    for row in read("competitions"):
        clubs[row["club"]].competitions[row["slug"]] = row["name"]
        competitions[row["id"]] = clubs[row["club"]], row["slug"]
    entries = {row["id"]: (row["competition"], row["number"]) for row in read("entries")}
    for noun, entry, what in _records(read):
        competition, number = entries[entry]
        outline, slug = competitions[competition]
        outline.records[noun][slug, number, what] += 1
    for table, row, competition, opens in _rows_with_keys(read, entries):
        outline, slug = competitions[competition]
        outline.keys[table][slug, opens] = Key(row["id"], row[KEY_COLUMNS[table]])
        if table == "games" and row["last"]:
            outline.sheets[str(row["id"])] = str(row["last"])
    return {outline.club["slug"]: outline for outline in clubs.values()}


def _records(read: Read) -> Iterator[tuple[str, int, Hashable]]:
    """Each with what it is called, its entry's id, and what it says."""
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
    forfeited = {
        r["id"]: r["match"] for r in read("sides") if r["state"] == MatchSide.State.FORFEIT
    }
    for row in read("side_entries"):
        if row["matchside"] in forfeited:
            yield "forfeit", row["entry"], numbers[forfeited[row["matchside"]]]


def _rows_with_keys(
    read: Read, entries: dict[int, tuple[int, int]]
) -> Iterable[tuple[str, ArchiveRow, int, Hashable]]:
    """Each with its table, its competition's id, and what its key opens in that competition."""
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
