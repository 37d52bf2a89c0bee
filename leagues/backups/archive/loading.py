"""Inserts an archive's rows, edited so that a restore brings back no revoked access."""

import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection
from django.db.models import AutoField, Field, JSONField, Model, Q
from pydantic import TypeAdapter

from leagues.backups.archive.comparing import CLUB_ACCESS_COLUMNS, KEY_COLUMNS, ClubSummary
from leagues.backups.archive.contents import BY_NAME, ArchiveTable
from leagues.backups.archive.upgrades import ArchiveRow
from leagues.backups.archive.zip_file import Archive, Progress, damaged, refusing_damage
from leagues.clubs.services.clubs import check_time_zone
from leagues.models import Club, Competition, Departure, HouseRules, Round, Stage
from leagues.nights.services.leaving import TableBefore
from pitchleague.accounts.models import User
from scoring.engine import Refusal, Scoreboard, resolve_rules
from scoring.models import Game, Scorer

_BATCH = 1000
_DRAWN_FROM = TypeAdapter(dict[int, list[int]])

# Checks beyond the columns' types. Pages would crash on a row that fails one.
_CHECKS: dict[type[Model], Callable[[Any], object]] = {
    Club: lambda club: check_time_zone(club.time_zone),
    HouseRules: lambda saved: resolve_rules(saved.rules),
    Stage: lambda stage: (stage.rule_set, stage.ranking_settings, dict(stage.options)),
    Round: lambda round_: _DRAWN_FROM.validate_python(round_.drawn_from),
    Departure: lambda departure: TableBefore.model_validate(departure.before),
    Game: lambda game: Scoreboard.start(resolve_rules(game.rules), game.sides),
}


@dataclass
class Edits:
    """Changes to make while loading, keyed by table name and then by the row's archived id."""

    # Other values for some of the row's columns.
    values: dict[str, dict[Any, ArchiveRow]] = field(default_factory=lambda: defaultdict(dict))
    skipped: dict[str, set[Any]] = field(default_factory=lambda: defaultdict(set))
    # The id of a row that the site already has, to use in place of the archived one.
    existing: dict[str, dict[Any, Any]] = field(default_factory=lambda: defaultdict(dict))


class Loader:
    """Use it in a transaction: a bad row raises part of the way through.

    A row keeps its id if its table is empty, so a site that moves keeps every address. Otherwise
    it takes a new one. A reference is followed only to a row of the same archive.
    """

    def __init__(self, archive: Archive, edits: Edits) -> None:
        self._archive, self._edits = archive, edits
        self.ids: dict[type[Model], dict[Any, Any]] = defaultdict(dict)
        # Browsers and caches may know the versions of rows that had these ids before.
        self._fresh_version = time.time_ns() // 1000

    def load(self, progress: Progress | None = None) -> None:
        for table in self._archive.tables:
            try:
                self._load_table(table)
            except (IntegrityError, DataError, OverflowError):
                raise Refusal(
                    f"The {table.name.replace('_', ' ')} in this backup clash with each other, or "
                    "with some already on this site. Nothing was changed."
                ) from None
            if progress:
                progress(table.name, len(self.ids[table.model]))

    def _load_table(self, table: ArchiveTable) -> None:
        manager, ids = table.model._base_manager, self.ids[table.model]
        numbered = isinstance(table.model._meta.pk, AutoField)
        # Only a site's archive, which comes from the command line, may choose its ids.
        keep_ids = not numbered or (self._archive.manifest.scope == "site" and not manager.exists())
        ids.update(self._edits.existing[table.name])
        rows = self._edited_rows(table)
        while batch := list(islice(rows, _BATCH)):
            made: dict[object, Model] = {}
            for line, row in batch:
                item = self._build(table, row, line)
                if item.pk in made or item.pk in ids:
                    raise damaged(f"{table.file}, line {line}, repeats an id")
                made[item.pk] = item
                item.pk = item.pk if keep_ids else None
            manager.bulk_create(made.values())
            ids.update((old, item.pk) for old, item in made.items())
        if numbered and keep_ids:
            with connection.cursor() as cursor:
                for statement in connection.ops.sequence_reset_sql(no_style(), [table.model]):
                    cursor.execute(statement)

    def _edited_rows(self, table: ArchiveTable) -> Iterator[tuple[int, ArchiveRow]]:
        skipped = self._edits.skipped[table.name] | self._edits.existing[table.name].keys()
        for line, row in enumerate(self._archive.rows(table), start=1):
            if not isinstance(row["id"], int | str):
                raise damaged(f"{table.file}, line {line}")
            if row["id"] not in skipped:
                yield line, row | self._edits.values[table.name].get(row["id"], {})

    def _build(self, table: ArchiveTable, row: ArchiveRow, line: int) -> Model:
        try:
            columns = table.columns.items()
            values = {column.attname: self._value(column, row[name]) for name, column in columns}
            item = table.model(**values, **table.left_out)
            if check := _CHECKS.get(table.model):
                check(item)
        except (ValidationError, Refusal, KeyError, TypeError, ValueError, AttributeError):
            raise damaged(f"{table.file}, line {line}") from None
        if isinstance(item, Competition):
            item.version = item.live_version = self._fresh_version
        elif isinstance(item, Club):
            item.results_version = self._fresh_version
        elif isinstance(item, Game) and self._archive.manifest.scope == "club":
            item.hosted, item.series = True, None
        return item

    def _value(self, column: "Field[Any, Any]", raw: object) -> object:
        if raw is None and column.null:
            return None
        value = column.to_python(raw)
        if isinstance(column.related_model, type):
            return self.ids[column.related_model][value]
        if value is None:
            raise ValueError(column.name)
        if not isinstance(column, JSONField) and value != "":
            column.run_validators(value)
            if column.choices and value not in dict(column.flatchoices):
                raise ValueError(column.name)
        return value


def keep_todays_keys(edits: Edits, backup: ClubSummary, today: ClubSummary, *, recent: bool) -> int:
    """Replace each key that no longer works, with today's key for the same thing or a new one.

    `recent` means the club's latest safety copy, in which rows deleted since keep their keys.
    Returns how many table cards are new.
    """
    access = {name: today.club[name] for name in CLUB_ACCESS_COLUMNS}
    edits.values["clubs"][backup.club["id"]] = access
    # Removing an organiser replaces the private link along with every other key that they saw.
    recent = recent and backup.club["link_key"] == today.club["link_key"]
    made: Counter[str] = Counter()
    for table, column in KEY_COLUMNS.items():
        stored = {key.value for key in backup.keys[table].values()}
        working = {key.value for key in today.keys[table].values()}
        new_key = BY_NAME[table].columns[column].get_default
        for opens, key in backup.keys[table].items():
            current = today.keys[table].get(opens)
            if key.value in working or (recent and not current):
                continue
            if current and current.value not in stored:
                edits.values[table][key.row_id] = {column: current.value}
            else:
                edits.values[table][key.row_id] = {column: new_key()}
                made[table] += 1
    return made["tables"]


def keep_todays_accounts(edits: Edits, archive: Archive, staffed: set[object]) -> list[str]:
    """An account that is already here stays as it is, and gains no token.

    It gains the archive's roles only if it is the same account that was archived, since anyone can
    sign up with any email. Clubs whose ids are in `staffed` keep today's organisers. Returns the
    emails whose roles were skipped because they now belong to a different account.
    """
    users = list(User.objects.all())
    by_email, by_id = {user.email: user for user in users}, {user.pk: user for user in users}
    same_email, left_out = {}, set()
    for row in archive.read("users"):
        found = [user for user in (by_email.get(row["email"]), by_id.get(row["id"])) if user]
        same = [user for user in found if user.created_at.isoformat() == row["created_at"]]
        if same:
            edits.existing["users"][row["id"]] = same[0].pk
        elif row["email"] in by_email:
            edits.existing["users"][row["id"]] = by_email[row["email"]].pk
            same_email[row["id"]] = row["email"]
    for row in archive.read("api_tokens"):
        if row["user"] in edits.existing["users"]:
            edits.skipped["api_tokens"].add(row["id"])
    for row in archive.read("memberships"):
        if row["club"] in staffed or row["user"] in same_email:
            edits.skipped["memberships"].add(row["id"])
            if row["club"] not in staffed:
                left_out.add(same_email[row["user"]])
    return sorted(left_out)


def keep_todays_scorers(
    edits: Edits, archive: Archive, clubs: list[Club], quick_games: list[Game]
) -> list[Scorer]:
    """A game that is both here and in the archive keeps today's scorers. Returns them, unsaved."""
    if not (clubs or quick_games):
        return []
    hosted = Game.objects.filter(link__competition__club__in=clubs).values_list("pk", flat=True)
    here = {str(pk) for pk in (*hosted, *(game.pk for game in quick_games))}
    both = here & {str(row["id"]) for row in archive.read("games")}
    with refusing_damage():
        edits.skipped["scorers"] = {r["id"] for r in archive.read("scorers") if r["game"] in both}
    # Not `game__in=both`: a large club has more games than a query may have parameters.
    candidates = Scorer.objects.filter(Q(game__in=hosted) | Q(game__hosted=False)).order_by("pk")
    scorers = [scorer for scorer in candidates if str(scorer.game_id) in both]
    for scorer in scorers:
        scorer.pk = None
    return scorers
