"""`pitchleague chart`: a seating chart on standard output."""

import json
from argparse import ArgumentParser
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from leagues.formats.chart import Chart, Kind, make_chart
from leagues.formats.draw import Spare
from pitchleague.plumbing.commands import PlainCommand
from scoring.engine import Refusal


class Command(PlainCommand):
    help = "Print a seating chart for players, or teams, numbered from 1."
    refusals = (Refusal,)

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add(
            "kind",
            choices=[kind.value for kind in Kind],
            help="rotation changes partners every round; in round-robin every team meets",
        )
        add("count", type=int, metavar="N", help="how many players or teams")
        add("--rounds", type=int, metavar="R", help="how many rounds (default: the full chart)")
        add(
            "--spare",
            choices=[spare.replace("_", "-") for spare in Spare],
            default="sit-out",
            help="what a rotation's spare players do (default: sit-out)",
        )
        add("--json", action="store_true", help="print JSON in place of text")

    def handle(self, *args: Any, **options: Any) -> None:
        spare = Spare(options["spare"].replace("-", "_"))
        chart = make_chart(Kind(options["kind"]), options["count"], options["rounds"], spare)
        if options["json"]:
            self.stdout.write(json.dumps({"rounds": [asdict(draw) for draw in chart.rounds]}))
        else:
            self.stdout.write("\n".join(_lines(chart, digits=len(str(options["count"])))))


def _lines(chart: Chart, digits: int) -> Iterator[str]:
    yield chart.title
    yield chart.summary
    for number, draw in enumerate(chart.rounds, 1):
        yield f"\nRound {number}"
        width = len(str(len(draw.tables)))
        for at, table in enumerate(draw.tables, 1):
            sides = (" & ".join(f"{entrant:{digits}}" for entrant in side) for side in table)
            yield f"  Table {at:{width}}:  {'  v  '.join(sides)}"
        if draw.out:
            yield f"  Sitting out: {', '.join(map(str, draw.out))}"
