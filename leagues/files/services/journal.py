"""What earlier imports recorded: the rows that they saved, and what those became.

`Import.made` lists ids under each model's label. It may also have the keys named here.
"""

import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from typing import Any

from django.db.models import Model, QuerySet

from leagues.models import Competition, Import, Match, MatchGame, Night, NightTotal
from pitchleague.plumbing.inserts import update
from scoring.models import Hand

# [match, its sides' states], for each forfeit and bye.
ABSENCES = "absences"
# [night total, its points], for each that was added or changed.
POINTS = "points"
# The earlier imports of the same sheet.
CONTINUES = "continues"
# The fingerprints of the rows that those had, and whose results have gone with them.
DROPPED = "dropped"
# [stage, its schedule before it was fitted to the results].
SCHEDULES = "schedules"
# What was removed, in enough detail for an undo to make it again.
REMOVED_MATCHES = "removed matches"
REMOVED_TOTALS = "removed totals"
# These have teams' names, so erasing.py knows this key too.
REMOVED_ENTRIES = "removed entries"
# The ids of the entries that a roster in the same workbook named.
ROSTERED = "rostered"

PASTED, PIPED = "pasted text", "standard input"


def fingerprint(*facts: object) -> str:
    return fingerprint_of_text(repr(facts))


def fingerprint_of_text(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=8).hexdigest()


def mark_of(value: object) -> str:
    """Tells whether a field still has the imported value, without keeping an address or a name."""
    return fingerprint(json.dumps(value, sort_keys=True))


def change(model: type[Model], pk: int, before: dict[str, Any], after: dict[str, Any]) -> list[Any]:
    """A line of `Import.changed`. With nothing `after`, it only remembers the fields."""
    return [model._meta.label, pk, before, {name: mark_of(new) for name, new in after.items()}]


def ids_made(batch: Import, model: type[Model]) -> list[int]:
    return list(batch.made.get(model._meta.label, []))


def rows_made(batch: Import, model: type[Model]) -> QuerySet[Any]:
    """Those that are still there."""
    return model._default_manager.filter(pk__in=ids_made(batch, model))


def retyped_games(competition: Competition) -> set[int]:
    """The `MatchGame` ids of the games whose first score was later changed or taken back."""
    hands = Hand.objects.filter(
        game__link__competition=competition,
        number__gt=1,
        state=Hand.State.APPLIED,
        line__has_any_keys=["final", "undo", "correct"],
    )
    return set(hands.values_list("game__link", flat=True))


class History:
    """The earlier imports into one place. Those restored from a backup have only fingerprints."""

    def __init__(self, batches: Iterable[Import]) -> None:
        self.batches = sorted(batches, key=lambda batch: batch.pk)
        self.fingerprints = {mark for batch in self.batches for mark in batch.fingerprints}
        # How many rows have each, less those that a later version of their sheet dropped.
        self.rows: Counter[str] = Counter()
        self.has_restored = any(not batch.made for batch in self.batches)
        self.matches = {pk for batch in self.batches for pk in ids_made(batch, Match)}
        # Each of these gives the import, by the id of what it saved.
        self.games: dict[int, int] = {}
        self.absences: dict[int, tuple[int, list[str]]] = {}
        self.totals: dict[int, tuple[int, int | None]] = {}
        for batch in self.batches:
            if dropped := batch.made.get(DROPPED):
                self.rows -= Counter(dropped)
            self.rows.update(batch.fingerprints)
            self.games |= dict.fromkeys(ids_made(batch, MatchGame), batch.pk)
            self.absences |= {pk: (batch.pk, states) for pk, states in batch.made.get(ABSENCES, [])}
            self.totals |= dict.fromkeys(ids_made(batch, NightTotal), (batch.pk, None))
            self.totals |= {pk: (batch.pk, points) for pk, points in batch.made.get(POINTS, [])}

    def named(self, name: str) -> set[int]:
        return {batch.pk for batch in self.batches if batch.name == name not in {PASTED, PIPED}}

    def rows_of(self, ids: Collection[int]) -> Counter[str]:
        own = (mark for batch in self.batches if batch.pk in ids for mark in batch.fingerprints)
        return self.rows & Counter(own)

    def of_one_sheet(self, ids: Collection[int]) -> set[int]:
        """These imports, and the earlier and later versions of their sheets."""
        found, size = set(ids), 0
        while size < (size := len(found)):
            for batch in self.batches:
                if found & (versions := {batch.pk, *batch.made.get(CONTINUES, [])}):
                    found |= versions
        return found


def remembered(batch: Import, model: type[Model], name: str) -> dict[int, Any]:
    """What this field held before the import, by id, where the journal knows."""
    return {
        pk: before[name]
        for label, pk, before, _ in reversed(batch.changed)
        if label == model._meta.label and name in before
    }


def restore(
    batch: Import,
    model: type[Model],
    *,
    only: Collection[str] = (),
    among: QuerySet[Any] | None = None,
) -> list[Any]:
    """Put back the fields that still hold what the import wrote. Gives the rows that changed."""
    lines = [
        line[1:] for line in reversed(batch.changed) if line[0] == model._meta.label and line[3]
    ]
    among = model._default_manager.all() if among is None else among
    rows = {row.pk: row for row in among.filter(pk__in={pk for pk, *_ in lines})}
    restored: defaultdict[str, dict[int, Any]] = defaultdict(dict)
    nights = Night.objects.filter(competition=batch.competition_id).values_list("pk", flat=True)
    for pk, before, marks in lines:
        for name in before.keys() & (only or before) if pk in rows else ():
            is_gone = name == "night_id" and before[name] not in nights
            if mark_of(getattr(rows[pk], name)) == marks[name] and not is_gone:
                setattr(rows[pk], name, before[name])
                restored[name][pk] = before[name]
    for name, values in restored.items():
        update(model, (name,), ((value, pk) for pk, value in values.items()))
    return [rows[pk] for pk in {pk for values in restored.values() for pk in values}]
