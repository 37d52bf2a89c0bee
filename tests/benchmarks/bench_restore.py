"""Restores 100,000 games by the command, and by the API while another club's tables play."""

import json
import sys
import tempfile
import time
from pathlib import Path
from urllib.request import Request, urlopen

from tests.benchmarks.bench_import_in_play import ROUNDS, TABLES, tables_playing
from tests.benchmarks.harness import Report, throwaway_site
from tests.benchmarks.large_archive import write_large_archive
from tests.services.installation import Installation
from tests.services.processes import Postgres

GAMES = 100_000


def time_command(report, site, path, database, *, has_a_club=False):
    site.run("migrate")
    if has_a_club:
        site.call("set_hall", 1, 1, 1)
    report.gauge.restart()
    started = time.perf_counter()
    site.run("restore", path)
    report.at_most(f"The command, on {database}", time.perf_counter() - started, 30, "s")


def time_api(report, site, path):
    site.run("migrate")
    cards, token = site.call("set_hall", TABLES, 1, ROUNDS)["cards"], site.call("owners_token")
    with site.server() as server, tables_playing(server, cards) as saves:

        def during(name, address, body=None):
            headers = {"Authorization": f"Bearer {token}"}
            headers["Content-Type"] = "multipart/form-data; boundary=end-of-the-backup"
            first, started = len(saves), time.perf_counter()
            with urlopen(Request(f"{server.url}/api/v1/{address}", body, headers)) as response:
                answer = response.read()
            own, seconds = saves[first:], time.perf_counter() - started
            title = f"Slowest of {len(own)} saves during the {name} ({seconds:.0f} s)"
            report.at_most(title, 1000 * max(own), 300, "ms")
            return answer

        head = b'Content-Disposition: form-data; name="file"; filename="large.zip"\r\n\r\n'
        form = b"--end-of-the-backup\r\n%s%s\r\n--end-of-the-backup--" % (head, path.read_bytes())
        club = json.loads(during("upload", "restore/", form))
        report.note(
            "The backup", len(during("backup", f"clubs/{club['slug']}/backup/")) / 2**20, "MB"
        )


def main(parts):
    report = Report(f"Restoring a club of {GAMES:,} games, with 12 rows to a game")
    with throwaway_site() as folder:
        write_large_archive(path := Path(folder, "large.zip"), GAMES)
        for part in parts:
            with tempfile.TemporaryDirectory() as data:
                if part == "api":
                    time_api(report, Installation(data), path)
                elif part == "sqlite":
                    time_command(report, Installation(data), path, "SQLite")
                else:
                    with Postgres() as postgres:
                        site = Installation(data, DATABASE_URL=postgres.create_database())
                        shared = part == "postgresql-shared"
                        name = "PostgreSQL, " + ("beside another club" if shared else "empty")
                        time_command(report, site, path, name, has_a_club=shared)
    return report.exit_status


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or ["sqlite", "postgresql", "postgresql-shared", "api"]))
