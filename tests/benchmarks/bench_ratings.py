"""How long ratings take to recompute, and a player's page to load, in very large clubs.

Name `pages` or `recomputes` to run only that part.
"""

import subprocess
import sys

from scoring.engine import resolve_rules
from scoring.engine.simulation import simulate_lines
from tests.benchmarks.harness import Report, median_seconds, throwaway_site

RULES = resolve_rules("four-point")
SEATS = [["A", "C"], ["B", "D"]]

# In a process of its own, so that the time includes importing NumPy and the memory is its alone.
# ru_maxrss would be this process's, since it survives a fork.
RECOMPUTE = """
import pathlib, re, sys, time, django
django.setup()
from leagues.tasks import recompute_ratings
started = time.perf_counter()
recompute_ratings(int(sys.argv[1]))
print(time.perf_counter() - started)
status = pathlib.Path("/proc/self/status")
print(re.search(r"VmHWM:\\s*(\\d+)", status.read_text())[1] if status.exists() else "nan")
"""


def recompute(club, nights):
    """Seconds and megabytes."""
    output = subprocess.check_output([sys.executable, "-c", RECOMPUTE, str(club.pk)], text=True)
    assert club.night_ratings.count() == nights
    seconds, kilobytes = map(float, output.split())
    return seconds, kilobytes / 1024


def time_recomputes(report):
    from scoring.bulk import finished_game
    from tests.benchmarks.large_clubs import build_club
    from tests.cast import DESK

    scores = [score for loser in range(-4, 11) for score in ((11, loser), (loser, 11))]
    slips = [finished_game(RULES, SEATS, score, rules_name="Pitch", by=DESK) for score in scores]

    club = build_club("Old", slips, players=200, nights=500, games=100_000, with_lines=False)
    seconds, megabytes = recompute(club, nights=500)
    report.at_most("Recompute 100,000 games, 200 players, 500 nights", seconds, 5, "s")
    report.at_most("Its peak memory", megabytes, 500, "MB")

    club = build_club("Wide", slips, players=5000, nights=100, games=50_000, with_lines=False)
    seconds, megabytes = recompute(club, nights=100)
    report.at_most("Recompute 50,000 games, 5,000 players, 100 nights", seconds, 60, "s")
    report.note("Its peak memory", megabytes, "MB")


def time_pages(report):
    from django.core.cache import cache
    from django.test import Client
    from django.urls import reverse

    from leagues.ratings.services import catch_up, clubs_behind
    from scoring.bulk import played_game
    from tests.benchmarks.large_clubs import build_club
    from tests.cast import DESK

    lines = (simulate_lines(RULES, SEATS, seed) for seed in range(2000))
    sheets = [played_game(RULES, SEATS, each, rules_name="Pitch", by=DESK) for each in lines]
    games = 1 + 100_500 * len(sheets) // sum(sheet.game.hands_played for sheet in sheets)

    client = Client()

    def milliseconds(address, *, runs=15, before=cache.clear):
        def get():
            assert b"of 4-point</h2>" in client.get(address).content

        return 1000 * median_seconds(get, runs=runs, before=before)

    def player_page(players):
        sizes = {"players": players, "nights": 400, "games": games}
        club = build_club(f"Club of {players}", sheets, **sizes, with_lines=True)
        while club.pk in clubs_behind():
            catch_up(club.pk)
        return club, reverse("player", args=[club.slug, club.players.first().pk])

    title = "A player's page, 100,000 hands"
    club, page = player_page(200)
    report.at_most(f"{title}, 200 players, first visit", milliseconds(page), 50, "ms")
    club, page = player_page(32)
    again = milliseconds(page, before=lambda: None)
    report.at_most(f"{title}, 32 players, later visits", again, 50, "ms")
    # Each of these 32 has played 2,000 games, which a first visit after any result reads afresh.
    report.at_most(f"{title}, 32 players, first visit", milliseconds(page), 50, "ms")
    overview = milliseconds(reverse("club-statistics", args=[club.slug]), runs=3)
    report.note("That club's statistics, first visit", overview, "ms")


PARTS = {"pages": time_pages, "recomputes": time_recomputes}


def main(parts):
    report = Report("Ratings and statistics, on SQLite")
    with throwaway_site():
        for part in parts:
            PARTS[part](report)
    sys.exit(report.exit_status)


if __name__ == "__main__":
    main(sys.argv[1:] or PARTS)
