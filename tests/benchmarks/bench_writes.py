"""What a table's requests cost in CPU on PostgreSQL, against a bare view with one INSERT."""

import json
import statistics
import sys
import time
import types
from collections import defaultdict
from pathlib import Path
from unittest.mock import patch
from uuid import uuid4

from django.core.handlers.wsgi import WSGIHandler
from django.db import connection, transaction
from django.http import HttpResponse
from django.test import RequestFactory, override_settings
from django.urls import include, path
from django.views.decorators.csrf import csrf_exempt

from tests.benchmarks.harness import Report, throwaway_site
from tests.services.processes import Postgres

TABLES, ROUNDS, WARM_UP = 16, 2, 10
HANDS = [{"bidder": 0, "bid": 2, "taken": [2, 1]}] * 6


def with_a_bare_view():
    from leagues.models import Change, Club

    club = Club.objects.get().pk

    @csrf_exempt
    @transaction.atomic
    def bare(request):
        Change.objects.create(club_id=club, by="A phone", words=json.loads(request.body))
        return HttpResponse(status=201)

    urls = types.ModuleType("urls")
    urls.urlpatterns = [path("bare/", bare), path("", include("pitchleague.urls"))]
    return override_settings(ROOT_URLCONF=urls)


class Meter:
    """Calls the WSGI application itself, since a test client's own work would hide the ratio."""

    def __init__(self):
        self.application, self.requests = WSGIHandler(), RequestFactory()
        self.backend = Path(f"/proc/{connection.connection.info.backend_pid}/schedstat")
        self.seconds, self.statements = defaultdict(list), {}

    def ask(self, kind, status, address, document=None, **headers):
        body = json.dumps(document) if document else ""
        environ = self.requests.generic(
            "POST" if body else "GET", address, body, "application/json", headers=headers
        ).environ
        statements = []

        def count(execute, sql, *rest):
            statements.append(sql)
            return execute(sql, *rest)

        with connection.execute_wrapper(count):
            started = self._cpu()
            response = self.application(environ, lambda *head: None)
            response.close()
            self.seconds[kind].append(self._cpu() - started)
        assert response.status_code == status, (address, response.status_code)
        self.statements[kind] = statements
        return response

    def _cpu(self):
        """Python's, and that of the PostgreSQL process that serves it."""
        return time.thread_time() + int(self.backend.read_text().split()[0]) / 1e9


def play_a_game(meter, card):
    scanned = meter.ask("Scanning a card", 302, card)
    game, after = scanned["Location"].split("/")[2], None
    phone = {"Cookie": f"phone={scanned.cookies['phone'].value}; csrftoken={'x' * 32}"}
    kinds = ["A first hand", *["A hand in mid-game"] * (len(HANDS) - 2), "A last hand"]
    for kind, line in zip(kinds, HANDS, strict=True):
        sent = {"id": str(uuid4()), "after": after, "line": line}
        saved = meter.ask(kind, 201, f"/api/v1/games/{game}/hands/", sent, **phone)
        after = sent["id"]
        # Timed in turn, so that whatever else the machine is doing slows both alike.
        meter.ask("bare", 201, "/bare/", sent)
        state = f"/g/{game}/pad/state/"
        etag = meter.ask("A pad's poll after a change", 200, state, **phone)["ETag"]
        meter.ask("A pad's poll with no change", 304, state, If_None_Match=etag, **phone)
    assert json.loads(saved.content)["finished"]


def measure(report, cards):
    meter = Meter()
    for number, card in enumerate(cards * ROUNDS):
        if number == WARM_UP:
            meter.seconds.clear()
        play_a_game(meter, card)
    bare = statistics.median(meter.seconds.pop("bare"))
    report.note("The bare view", 1000 * bare, "ms")
    targets = {"A hand in mid-game": 3, "A last hand": 6}
    for kind, seconds in meter.seconds.items():
        name = f"{kind} ({len(meter.statements[kind])} statements)"
        if kind in targets:
            report.at_most(name, statistics.median(seconds) / bare, targets[kind], "times")
        else:
            report.note(name, statistics.median(seconds) / bare, "times")


def main():
    report = Report("A table's requests on PostgreSQL, in CPU, against a bare INSERT")
    # With no server, tasks would run inline.
    with (
        Postgres() as postgres,
        throwaway_site(DATABASE_URL=postgres.create_database()),
        patch("leagues.core.background.Job.dispatch"),
    ):
        from tests.services.scene import set_hall

        cards = set_hall(TABLES, 0, ROUNDS)["cards"]
        with with_a_bare_view():
            measure(report, cards)
        connection.close()
    return report.exit_status


if __name__ == "__main__":
    sys.exit(main())
