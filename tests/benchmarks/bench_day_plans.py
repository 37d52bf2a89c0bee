"""Whether the range given at the start of a tournament holds its finish, and how wide it is."""

import sys
from datetime import UTC, datetime, time, timedelta
from statistics import fmean
from time import thread_time
from unittest.mock import patch

from leagues.formats.day_plans import Hall, plans_for
from leagues.formats.durations import MatchTiming, hands_in_a_game, minutes_a_hand
from leagues.formats.pace import room_pace
from scoring.engine import PRESETS
from tests.benchmarks.harness import Report, throwaway_site
from tests.benchmarks.played_days import Room

# Pairs, tables, hours in the hall, and the game.
HALLS = [
    (64, 16, 8, "four-point"),
    (64, 32, 7, "four-point"),
    (48, 24, 9, "ten-point"),
    (40, 12, 8, "ten-point-31"),
    (24, 6, 7, "four-point"),
    (16, 8, 8, "smudge"),
    (13, 4, 6, "four-point"),
]
DAYS_A_PLAN = 24
ROOMS_DIFFER_BY = 0.07
DIRECTED_DAYS = 6


def processor_seconds(work):
    started = thread_time()
    work()
    return thread_time() - started


def hall_of(pairs, tables, hours, preset):
    rules = PRESETS[preset].rules
    timing = MatchTiming(hands_in_a_game(rules), minutes_a_hand(rules))
    return Hall(pairs, tables, 60 * hours, timing, timing, room_pace())


def simulated_days(report):
    held, held_unlike, of_the_hall, of_play, of_the_first = [], [], [], [], []
    for pairs, tables, hours, preset in HALLS:
        for rank, offer in enumerate(plans_for(hall_of(pairs, tables, hours, preset))):
            earliest, latest = (
                5 * round(m / 5) for m in (offer.finish.earliest, offer.finish.latest)
            )

            def length(seed, rooms_differ_by, offer=offer, hall=(pairs, tables), preset=preset):
                room = Room(PRESETS[preset].rules, f"{hall} {offer.plan} {seed}", rooms_differ_by)
                return room.play_day(offer.plan, *hall)

            lengths = [length(seed, ROOMS_DIFFER_BY) for seed in range(DAYS_A_PLAN)]
            held += [earliest <= minutes <= latest for minutes in lengths]
            held_unlike += [earliest <= length(-n, 0.2) <= latest for n in range(1, 7)]
            of_the_hall.append((latest - earliest) / (60 * hours))
            of_play.append((latest - earliest) / fmean(lengths))
            of_the_first += of_play[-1:] * (rank == 0)
    report.at_least(f"finishes inside the range, of {len(held)} days", 100 * fmean(held), 80, "%")
    report.at_most(
        "the widest range, as a share of the hall's day", 100 * max(of_the_hall), 25, "%"
    )
    name = "the first plan's range, as a share of its play, mean"
    report.at_most(name, 100 * fmean(of_the_first), 25, "%")
    report.note("any plan's range, as a share of its play, mean", 100 * fmean(of_play), "%")
    report.note("the same, widest", 100 * max(of_play), "%")
    name = f"inside the range if rooms differ by 20%, of {len(held_unlike)} days"
    report.note(name, 100 * fmean(held_unlike), "%")


def largest_field(report):
    hall = hall_of(1024, 512, 10, "four-point")
    seconds = processor_seconds(lambda: plans_for(hall))
    report.at_most("plans for 1,024 pairs on 512 tables, processor time", seconds, 2, "s")


def directed_days(report):
    from django.contrib.auth import get_user_model
    from django.core.cache import cache
    from django.utils import timezone

    from leagues.clubs.services.clubs import create_club
    from leagues.core.background import start_thread
    from leagues.planning.queries import forecast_day, plans_on_offer
    from leagues.planning.services import choose_plan, set_day
    from tests.benchmarks.directed_days import Director
    from tests.cast import DESK, pairs, start
    from tests.repeatable import NOON, SlowDatetime

    club = create_club("Elks", owner=get_user_model().objects.create_user("o@example.org", "", "O"))
    start_thread()  # As under `serve`, where a request does not wait for the standings.
    clock, at_the_start, during, seconds = SlowDatetime(timedelta()), [], [], []
    for number in range(DIRECTED_DAYS):
        field, tables = (64, 16) if number == 0 else (24, 6)
        clock.behind, ranges = datetime.now(UTC) - NOON, {}
        with patch("django.utils.timezone.datetime", clock):
            cup = start(club, "open-tournament", pairs(field))
            set_day(
                cup, date=NOON.date(), starts_at=time(12), ends_at=time(20), tables=tables, by=DESK
            )
            offer = plans_on_offer(cup, field)[number % 3]
            choose_plan(cup, offer.plan, field, by=DESK)

            def look(cup=cup, ranges=ranges, timed=number == 0):
                half_hour = int(timezone.now().timestamp()) // 1800
                if half_hour not in ranges and (forecast := forecast_day(cup)):
                    ranges[half_hour] = forecast.finish
                    if timed:
                        cache.clear()
                        seconds.append(processor_seconds(lambda: forecast_day(cup)))

            room = Room(PRESETS["four-point"].rules, number, ROOMS_DIFFER_BY)
            ended = Director(cup, room, clock, look).run(offer.plan)
        at_the_start.append(offer.finish.earliest <= ended <= offer.finish.latest)
        during += [each.earliest <= ended <= each.latest for each in ranges.values()]
    report.note(
        f"of {DIRECTED_DAYS} days through the services, inside the range", sum(at_the_start)
    )
    report.note(f"of their {len(during)} half-hourly ranges, right", 100 * fmean(during), "%")
    report.note("slowest forecast for 64 pairs, processor time", 1000 * max(seconds), "ms")


def main():
    report = Report("Planning the day")
    simulated_days(report)
    largest_field(report)
    with throwaway_site():
        directed_days(report)
    return report.exit_status


if __name__ == "__main__":
    sys.exit(main())
