"""Tables keep saving hands while 20,000 results go into another competition of their club."""

import asyncio
import json
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from random import Random

from tests.benchmarks.bench_import import results
from tests.benchmarks.harness import Report
from tests.services.installation import Installation
from tests.services.phones import Diary, Scorer
from tests.services.processes import Postgres

ROWS = 20_000
TABLES, ROUNDS, HAND_SECONDS = 8, 50, 1
IMPORTS = "/api/v1/clubs/elks/imports/"


def ask(server, token, method, path, document=None):
    connection = HTTPConnection("127.0.0.1", server.port, timeout=900)
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    connection.request(method, path, document and json.dumps(document), headers)
    response = connection.getresponse()
    body = response.read()
    assert response.status < 300, body[:1000]
    return body and json.loads(body)


@contextmanager
def tables_playing(server, cards):
    """Gives the times of the saves, as they come."""
    diary, chance, stopping = Diary(), Random(1), []

    async def may_go_on():
        await asyncio.sleep(chance.uniform(0, 2 * HAND_SECONDS))
        return not stopping

    async def play():
        await asyncio.gather(*(Scorer(server.port, diary).play(card, may_go_on) for card in cards))

    with ThreadPoolExecutor(1) as pool:
        playing = pool.submit(asyncio.run, play())
        try:
            yield diary.seconds["save"]
        finally:
            stopping.append(True)
        playing.result()
    assert not diary.failures, diary.failures


def measure(report, site, folder):
    site.run("migrate")
    cards, token = site.call("set_hall", TABLES, 1, ROUNDS)["cards"], site.call("owners_token")
    path, data = Path(folder, "results.csv"), results(ROWS)
    path.write_bytes(data)
    sent = {"kind": "results", "competition": "history", "text": data.decode()}
    with site.server() as server, tables_playing(server, cards) as saves:

        def during(name, work):
            first, started = len(saves), time.perf_counter()
            answer = work()
            own, seconds = saves[first:], time.perf_counter() - started
            title = f"Slowest of {len(own)} saves, {name} ({seconds:.0f} s)"
            report.at_most(title, 1000 * max(own, default=0), 300, "ms")
            return answer

        during("with no import", lambda: time.sleep(5))
        during("preview", lambda: ask(server, token, "POST", IMPORTS, sent | {"dry_run": True}))
        saved = during("new competition", lambda: ask(server, token, "POST", IMPORTS, sent))
        during("undo", lambda: ask(server, token, "DELETE", f"{IMPORTS}{saved['saved']['id']}/"))
        longest = {
            "import": during("one that exists", lambda: site.call("time_import", str(path))),
            "undo": during("undo of that", lambda: site.call("time_undo")),
        }
    for name, seconds in longest.items():
        report.note(f"CPU time of the longest write transaction, {name}", 1000 * seconds, "ms")


def main(databases):
    status = 0
    for database in databases:
        report = Report(f"Scoring during an import of {ROWS:,} results, on {database}")
        with tempfile.TemporaryDirectory() as folder:
            if database == "sqlite":
                measure(report, Installation(folder), folder)
            else:
                with Postgres() as postgres:
                    site = Installation(folder, DATABASE_URL=postgres.create_database())
                    measure(report, site, folder)
        status |= report.exit_status
    return status


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or ["sqlite", "postgresql"]))
