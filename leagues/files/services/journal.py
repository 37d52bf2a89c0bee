"""An import's record of what it did, from which it can be undone and its rows known again."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable
from typing import Any

from django.db.models import Max, Model, QuerySet

from leagues.models import (
    Adjustment,
    Club,
    Competition,
    Entry,
    Import,
    Match,
    MatchGame,
    NightTotal,
    Round,
    Stage,
    StageEntry,
)

IMPORTED_BEFORE = "An earlier import brought it."


def fingerprint(*facts: object) -> str:
    return hashlib.blake2b(repr(facts).encode(), digest_size=8).hexdigest()


class Journal:
    """Start it while holding the locks, so that whatever appears afterwards is the import's."""

    def __init__(self, club: Club, competition: Competition | None) -> None:
        self.fingerprints: list[str] = []
        self.changed: list[list[Any]] = []
        self._made: dict[str, list[int]] = {}
        self._watched: list[QuerySet[Any]] = [club.players.all(), club.partnerships.all()]
        if competition:
            self._watched += [
                Entry.objects.filter(competition=competition),
                MatchGame.objects.filter(competition=competition),
                *(
                    model.objects.filter(stage__competition=competition)
                    for model in (StageEntry, Adjustment, NightTotal)
                ),
            ]
        self._last = [rows.aggregate(last=Max("pk"))["last"] or 0 for rows in self._watched]
        earlier = club.imports.filter(competition=competition).values_list(
            "fingerprints", flat=True
        )
        self.earlier = Counter(mark for marks in earlier for mark in marks)

    def add(self, model: type[Competition | Stage | Round | Match], ids: Iterable[int]) -> None:
        """For what a redrawn schedule also makes, which is not the import's to take back."""
        self._made.setdefault(model._meta.label, []).extend(ids)

    def set(self, row: Model, **values: object) -> bool:
        """Change a saved row. True if anything differed."""
        differing = {name: value for name, value in values.items() if getattr(row, name) != value}
        if not differing:
            return False
        before = {name: getattr(row, name) for name in differing}
        marks = {name: mark_of(value) for name, value in differing.items()}
        self.changed.append([row._meta.label, row.pk, before, marks])
        for name, value in differing.items():
            setattr(row, name, value)
        row.save(update_fields=list(differing))
        return True

    def remember(self, row: Model, name: str) -> None:
        """Note a field that the import leaves alone, so that an undo can tell if it has changed."""
        self.changed.append([row._meta.label, row.pk, {name: getattr(row, name)}, {}])

    @property
    def made(self) -> dict[str, list[int]]:
        return self._made | {
            rows.model._meta.label: list(rows.filter(pk__gt=last).values_list("pk", flat=True))
            for rows, last in zip(self._watched, self._last, strict=True)
        }


def remembered(batch: Import, model: type[Model], name: str) -> dict[int, Any]:
    """What this field held before the import, by id, where the journal knows."""
    return {
        pk: before[name]
        for label, pk, before, _ in reversed(batch.changed)
        if label == model._meta.label and name in before
    }


def mark_of(value: object) -> str:
    """Tells whether a field still has the imported value, without keeping an address or a name."""
    return fingerprint(json.dumps(value, sort_keys=True))
