"""Rematches in double elimination, and the speed of large tournaments."""

import statistics
import sys
from functools import partial
from random import Random

from leagues.formats.swiss import swiss_round
from tests.benchmarks.harness import Report, median_seconds, throwaway_site
from tests.leagues.formats.knockout_play import Knockout, rematches_before_the_final


def rematches(report):
    for entrants, events, target in [(16, 6000, 0.8), (64, 1200, 0.8), (256, 1000, 1.1)]:
        coin = Random(entrants).choice
        played = (Knockout(entrants, double=True).play(coin) for _ in range(events))
        mean = statistics.mean(map(rematches_before_the_final, played))
        report.at_most(f"mean rematches before the final, {entrants} entries", mean, target)


def swiss(report):
    luck, wins, earlier, times = Random(1), dict.fromkeys(range(512), 0), [], []

    def pair():
        table = dict(sorted(wins.items(), key=lambda row: -row[1]))
        earlier.append(swiss_round(table, earlier))

    for _ in range(9):
        times.append(median_seconds(pair, runs=1))
        for table in earlier[-1].tables:
            wins[luck.choice(table)[0]] += 1
    report.at_most("Swiss round of 512 paired, the slowest of 9", max(times), 1, "s")


def large_bracket(report):
    from django.contrib.auth import get_user_model
    from django.core.cache import cache

    from leagues.clubs.services.clubs import create_club
    from leagues.core.background import start_thread
    from leagues.knockouts.exports.downloads import export_bracket
    from leagues.knockouts.services import start_bracket
    from leagues.matches.services.results import enter_score
    from tests.cast import DESK
    from tests.leagues.knockouts.scenes import planned

    club = create_club("Elks", owner=get_user_model().objects.create_user("o@example.org", "", "O"))
    start_thread()  # As under `serve`, where a request does not wait for the ratings.
    stages, matches = [], []
    created = median_seconds(
        lambda: start_bracket(stages[-1], by=DESK),
        before=lambda: stages.append(planned(club, 256, double=True)),
        runs=3,
    )
    report.at_most("double elimination of 256 created", created, 1, "s")

    saved = median_seconds(
        lambda: enter_score(matches[-1], (11, 7), by=DESK),
        before=lambda: matches.append(stages[-1].matches.filter(status="ready").first()),
        runs=41,
    )
    report.at_most("a result in it saved and advanced", 1000 * saved, 100, "ms")
    for file_format in ("svg", "pdf"):
        export = partial(export_bracket, stages[-1].competition, file_format)
        made = median_seconds(export, runs=3, before=cache.clear)
        report.note(f"its {file_format.upper()} made", 1000 * made, "ms")


def main():
    report = Report("Tournaments")
    rematches(report)
    swiss(report)
    with throwaway_site():
        large_bracket(report)
    return report.exit_status


if __name__ == "__main__":
    sys.exit(main())
