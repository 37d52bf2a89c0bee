"""Tables save hands while six visitors fetch the heaviest pages, on `serve` with no settings."""

import asyncio
import itertools
import sys
import tempfile
import time
from random import Random

from tests.benchmarks import hall
from tests.benchmarks.harness import Report, percentile
from tests.services.installation import Installation
from tests.services.phones import Diary, Scorer
from tests.services.processes import wait_until

PAIRS, BRACKET, PLAYING_TABLES, SECONDS = 88, 256, 16, 15


def visits(scene):
    """For each visitor, its addresses. Hands keep the league's changing, and a count the chart."""
    exports = "/api/v1/clubs/elks/competitions/winter/exports/"
    papers = itertools.cycle(["paper=a4", "paper=letter", "paper=a4&blank", "blank"])
    return {
        "the chart": (f"/chart/?count={198 - n}" for n in itertools.count()),
        "season.xlsx": itertools.repeat(f"{exports}season.xlsx"),
        "results.csv": itertools.repeat(f"{exports}results.csv"),
        "the printed schedule": itertools.repeat(f"{scene['standings']}print/schedule/"),
        "the bracket's PDF": (f"{scene['bracket']}bracket.pdf?{paper}" for paper in papers),
        "the bracket's page": (f"{scene['bracket']}?round={n}" for n in itertools.count(1)),
    }


async def play(server, scene):
    saved, fetched, chance = Diary(), Diary(), Random(1)
    seated, ends = asyncio.Barrier(PLAYING_TABLES + 1), float("inf")

    def pace():
        hands = itertools.count()

        async def may_go_on():
            if next(hands) == 1:  # The first hand warms the server up.
                await seated.wait()
            await asyncio.sleep(chance.uniform(0.5, 1.5))
            return time.monotonic() < ends

        return may_go_on

    async def visit(name, addresses):
        while (started := time.monotonic()) < ends:
            answer = await asyncio.to_thread(server.get, next(addresses))
            fetched.seconds[name].append(time.monotonic() - started)
            fetched.failures[name] += answer.status != 200
            await asyncio.sleep(0.25)  # Or a kept document would soon reach the limit on exports.

    async with asyncio.TaskGroup() as everyone:
        for card in scene["cards"][:PLAYING_TABLES]:
            everyone.create_task(Scorer(server.port, saved).play(card, pace()))
        await seated.wait()
        saved.seconds.clear()
        ends = time.monotonic() + SECONDS
        for name, addresses in visits(scene).items():
            everyone.create_task(visit(name, addresses))
    return saved, fetched


def main():
    report = Report(f"{PLAYING_TABLES} tables score while six visitors fetch the heaviest pages")
    with tempfile.TemporaryDirectory() as folder:
        site = Installation(folder)
        site.run("migrate")
        scene = site.call("set_large_club", PAIRS, BRACKET)
        with site.server() as server:
            wait_until(lambda: site.call("is_caught_up"), "the earlier weeks to be worked out")
            report.gauge.restart()
            saved, fetched = asyncio.run(play(server, scene))
            saves = saved.seconds["save"]
            report.at_most("errors", saved.failures.total() + fetched.failures.total(), 0)
            report.at_most(f"slowest of {len(saves)} saves", 1000 * max(saves), 300, "ms")
            report.note("median save", 1000 * percentile(saves, 50), "ms")
            for name, seconds in fetched.seconds.items():
                report.note(f"slowest of {len(seconds)} visits to {name}", max(seconds), "s")
            report.note("memory of the server's processes", hall.megabytes(server), "MB")
    return report.exit_status


if __name__ == "__main__":
    sys.exit(main())
