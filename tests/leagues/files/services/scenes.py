"""Short ways to import text and to look at what it did."""

import json

from django.apps import apps

from leagues.files.exports.downloads import export
from leagues.files.reading.choices import Choices, Kind
from leagues.files.services.importing import import_file
from leagues.files.services.planning import Destination
from leagues.models import Club
from tests.cast import DESK

HEADINGS = "date,side 1,score 1,side 2,score 2,winner\n"
# They are about the import, and outlast its undoing.
_HISTORY = {"Change", "Mention", "Table"}


def new(club, name="Imported", **options):
    return Destination(club, new_name=name, **options)


def _destination(where):
    if isinstance(where, Destination):
        return where
    return Destination(where) if isinstance(where, Club) else Destination(where.club, where)


def _bytes(data):
    return data.encode() if isinstance(data, str) else data


def preview(where, data, kind="results", **choices):
    return attempt(where, data, kind, dry_run=True, **choices)


def attempt(where, data, kind="results", previewed="", dry_run=False, **choices):
    return import_file(
        _destination(where),
        _bytes(data),
        Choices(Kind(kind), **choices),
        name="file.csv",
        by=DESK,
        dry_run=dry_run,
        previewed=previewed,
    )


def load(where, data, kind="results", **choices):
    """Import a file that has something new and nothing wrong."""
    report = attempt(where, data, kind, **choices)
    assert report.objections == []
    assert report.saved
    return report.saved


def exported(scope, what):
    return json.loads(export(scope, what, "json", contact=True).content)


def table(competition, *columns):
    rows = exported(competition, "standings")
    return [(row["name"], *(row[column] for column in columns)) for row in rows]


def effects(report):
    return [line.effect.value for line in report.lines]


def row_counts(*, history=True):
    models = [*apps.get_app_config("leagues").get_models(), apps.get_model("scoring.Game")]
    return {
        model.__name__: model.objects.count()
        for model in models
        if history or model.__name__ not in _HISTORY
    }
