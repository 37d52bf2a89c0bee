"""Writes a very large club's archive, by repeating the archive of one imported season."""

import hashlib
import json
from io import BytesIO
from secrets import token_urlsafe
from uuid import uuid4
from zipfile import ZIP_DEFLATED, ZipFile

from pydantic_core import to_json

from tests.benchmarks.bench_import import results

SEASON = 2_000
_STEP = 10**6


def write_large_archive(path, games):
    """Call it inside `throwaway_site`. The same players play each season."""
    from leagues.backups.archive.zip_file import Archive, write_archive
    from leagues.clubs.services.clubs import create_club
    from scoring.models import Game
    from tests.leagues.files.services.scenes import load, new

    club = create_club("Large", owner=None)
    load(new(club), results(SEASON))
    write_archive(file := BytesIO(), club)
    season, repeated = Archive(file), set()
    manifest = season.manifest.model_dump(mode="json")
    game_ids = [{r["id"]: uuid4() for r in season.read("games")} for _ in range(games // SEASON)]

    def copies(table, rows):
        links = [name for name, f in table.columns.items() if f.related_model in repeated]
        fresh = {"key": lambda: token_urlsafe(16), "code": lambda: token_urlsafe(4)}
        fresh |= {"slug": lambda: uuid4().hex, "line_id": uuid4}
        fresh = {name: make for name, make in fresh.items() if name in table.columns}
        for number, ids in enumerate(game_ids):
            for row in rows:
                yield (
                    row
                    | {n: ids.get(v) or v + number * _STEP for n in ("id", *links) if (v := row[n])}
                    | {name: make() for name, make in fresh.items()}
                )

    with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as large:
        for table in season.tables:
            rows = list(season.rows(table))
            if "competition" in table.club or table.name == "competitions":
                repeated.add(table.model)
                rows = copies(table, rows)
            if table.model is Game:
                rows = sorted(rows, key=lambda row: row["id"].int)
            lines = [to_json(row) + b"\n" for row in rows]
            large.writestr(table.file, content := b"".join(lines))
            digest = hashlib.sha256(content).hexdigest()
            manifest["tables"][table.name] = {"rows": len(lines), "sha256": digest}
        large.writestr("manifest.json", json.dumps(manifest))
