"""The standings page of a league with 88 pairs and 176 results: its time, queries and weight."""

import gzip
import itertools
import random
import re
import statistics
import sys
import types
from datetime import timedelta
from unittest.mock import patch
from urllib.parse import urljoin

from django.db import connection
from django.http import HttpResponse
from django.test import Client, override_settings
from django.test.utils import CaptureQueriesContext
from django.urls import include, path

from tests.benchmarks.harness import Report, median_seconds, throwaway_site

ENTRIES = 88
ROUNDS = 4
BROWSER = {"Accept-Encoding": "gzip, deflate"}


def played_league():
    """One table of 88, with its whole round robin scheduled and four rounds of it played."""
    from leagues.clubs.services.clubs import create_club
    from leagues.competitions.services.schedule import Plan
    from leagues.core.writes import competition_write, save_fields
    from leagues.formats.round_robin import round_robin
    from leagues.matches.services.results import enter_score
    from leagues.matches.services.rounds import publish_rounds
    from tests.cast import DESK, FIRST_NIGHT, pairs, start

    league = start(create_club("Bench", owner=None), names=pairs(ENTRIES), playoff_places=16)
    stage, dice = league.stages.first(), random.Random(88)
    draws = round_robin(list(league.entries.values_list("pk", flat=True)))
    with competition_write(league):
        publish_rounds(
            stage, [(draw, FIRST_NIGHT + timedelta(weeks=n)) for n, draw in enumerate(draws)]
        )
        plan = Plan(first_night=FIRST_NIGHT).model_dump(mode="json")
        save_fields(stage, options=stage.options | {"schedule": plan})  # Or it has no race.
        for match in stage.matches.filter(round__number__lte=ROUNDS):
            score = dice.sample([dice.randint(11, 13), dice.randint(-4, 10)], 2)
            enter_score(match, score, by=DESK)
    return league


def corrections(league, *, worker_is_quick):
    """Each call turns one result around."""
    from leagues.matches.services.results import enter_score
    from leagues.standings.queries import refresh_snapshots
    from tests.cast import DESK

    match = league.stages.first().matches.first()
    scores = itertools.cycle([(11, 5), (5, 11)])

    def correct():
        enter_score(match, next(scores), link=match.games.get(), by=DESK)
        if worker_is_quick:
            refresh_snapshots(league.pk)

    return correct


def with_a_bare_view():
    from leagues.models import Competition

    def bare(request):
        return HttpResponse(Competition.objects.get(slug="winter").name)

    urls = types.ModuleType("urls")
    urls.urlpatterns = [path("bare/", bare), path("", include("pitchleague.urls"))]
    return override_settings(ROOT_URLCONF=urls)


def first_visit(client, url):
    """The bytes of a page and of all that it loads, headers included, and the page's text."""
    weight, texts, waiting = 0, {}, [url]
    while waiting:
        address = waiting.pop()
        if address in texts:
            continue
        response = client.get(address)
        assert response.status_code == 200, address
        body = response.getvalue()
        weight += len(body) + len(response.serialize_headers())
        packed = response.get("Content-Encoding") == "gzip"
        texts[address] = (gzip.decompress(body) if packed else body).decode()
        loads = re.findall(r'(?:href=|src=|from )"((?:/static/|\./)[^"]+)"', texts[address])
        waiting += [urljoin(address, load) for load in loads]
    return weight, texts[url]


def measure(report, league):
    from leagues.tasks import refresh_standings

    client, url = Client(headers=BROWSER), league.get_absolute_url()

    def visit(address=url, status=200, **headers):
        assert client.get(address, headers=headers).status_code == status

    for quick, name in ((False, "before its snapshot"), (True, "from its snapshot")):
        correct = corrections(league, worker_is_quick=quick)
        seconds = median_seconds(visit, runs=21, before=correct)
        report.at_most(f"Just after a result, {name}", seconds * 1000, 30, "ms")
        correct()
        with CaptureQueriesContext(connection) as queries:
            visit()
        report.at_most("  its queries", len(queries), 10)

    refresh_standings(league.pk)
    seen = {"If-None-Match": client.get(url, {"live": 1})["ETag"]}
    unchanged = {"the page": visit, "a poll": lambda: visit(f"{url}?live=1", 304, **seen)}
    for name, work in unchanged.items():
        # Timed in turn, so that whatever else the machine is doing slows both alike.
        ratios = [
            median_seconds(work, runs=20) / median_seconds(lambda: visit("/bare/"), runs=20)
            for _ in range(15)
        ]
        report.at_most(
            f"Unchanged, {name}, against a bare view", statistics.median(ratios), 2, "times"
        )
    report.note(
        "A bare view with one query", median_seconds(lambda: visit("/bare/"), runs=200) * 1000, "ms"
    )

    weight, page = first_visit(client, url)
    report.at_most("A first visit, with styles and scripts", weight / 1000, 40, "kB")
    report.at_least("Rows in the HTML", page.count("<tr data-entries"), ENTRIES)
    chances = re.findall(r'<td class="odds[^"]*">[^<]*%', page)
    report.at_least("  with a chance under Odds", len(chances), ENTRIES)


def main():
    report = Report(f"Standings of {ENTRIES} entries and {ENTRIES // 2 * ROUNDS} results")
    # With no server, tasks would run inline. Here the benchmark says when the worker has run.
    with throwaway_site(), with_a_bare_view(), patch("leagues.core.background.Job.dispatch"):
        measure(report, played_league())
    return report.exit_status


if __name__ == "__main__":
    sys.exit(main())
