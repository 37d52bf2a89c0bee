"""Imported results and fixtures in a league's schedule."""

from collections import Counter
from datetime import timedelta
from itertools import combinations
from random import Random

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from leagues.competitions.services.nights import call_off
from leagues.files.services.undoing import undo_import
from leagues.formats.round_robin import round_robin
from leagues.matches.queries import list_matches
from leagues.matches.services.results import forfeit, open_games, postpone_match
from leagues.matches.services.rounds import first_unplayed_round
from tests.cast import DESK, FIRST_NIGHT, pairs, scheduled, start
from tests.leagues.files.services.scenes import (
    HEADINGS,
    attempt,
    effects,
    load,
    new,
    preview,
    row_counts,
)


def week(number):
    return FIRST_NIGHT + timedelta(weeks=number)


def matches(league):
    return [m for m in list_matches(league.stages.get().matches.all()) if not m.is_bye]


def schedule(league):
    return sorted((m.night, m.round, sorted(s.name for s in m.sides)) for m in matches(league))


def own_season(names, weeks, scores=(11, 7), first=0):
    """The club's own round robin, in another order than one drawn here."""
    draws = round_robin(Random(1).sample(range(len(names)), len(names)))[:weeks]
    return HEADINGS + "".join(
        f"{week(first + n)},{names[one]},{scores[0]},{names[other]},{scores[1]}\n"
        for n, draw in enumerate(draws)
        for (one,), (other,) in draw.tables
    )


def of_round(league, number, night):
    rows = (m.sides for m in matches(league) if m.round == number)
    return "".join(f"{night},{one.name},11,{other.name},7\n" for one, other in rows)


def assert_whole(league, names):
    listed = matches(league)
    assert Counter(frozenset(s.name for s in m.sides) for m in listed) == Counter(
        map(frozenset, combinations(names, 2))
    )
    assert max(Counter((m.round, e) for m in listed for e in m.entry_ids).values()) == 1


@pytest.mark.parametrize(
    ("count", "weeks", "first"),
    [(7, 3, 0), (6, 2, -2), *(pytest.param(n, 5, 0, marks=pytest.mark.soak) for n in (6, 8))],
)
def test_results_go_on_their_own_nights_as_the_preview_says(club, set_day, count, weeks, first):
    set_day(week(first + weeks) - timedelta(days=2))
    names = pairs(count)
    league = scheduled(start(club, names=names))
    before, text = schedule(league), own_season(names, weeks, first=first)
    said = preview(league, text)

    batch = attempt(league, text, previewed=said.digest).saved

    assert_whole(league, names)
    assert all(m.night == m.scheduled_for for m in matches(league))
    assert all(m.finished == (m.night < week(first + weeks)) for m in matches(league))
    assert first_unplayed_round(league.stages.get()) == weeks + 1
    assert said.schedule_changes in map(str, league.changes.all())
    was = {tuple(sides): night for night, _, sides in before}
    to_come = [(night, sides) for night, turn, sides in schedule(league) if turn > weeks]
    moved = sum(was[tuple(sides)] != night for night, sides in to_come)
    assert (f" {moved} matches to come move" in said.schedule_changes) == (moved > 1)
    undo_import(batch, by=DESK)
    assert schedule(league) == before


def test_two_weeks_that_were_swapped_move_nothing_else(club, set_day):
    set_day(week(0))
    league = scheduled(start(club, names=pairs(6)))
    before = schedule(league)

    report = attempt(league, HEADINGS + of_round(league, 3, week(0)))

    assert [m for m in schedule(league) if m[1] not in {1, 3}] == [
        m for m in before if m[1] not in {1, 3}
    ]
    assert "3 matches to come move to other nights." in report.schedule_changes


def test_a_match_that_was_made_up_stays_in_its_round(league, set_day):
    set_day(week(0) + timedelta(days=3))
    on_time, late = of_round(league, 1, week(0)).splitlines(keepends=True)

    report = attempt(league, HEADINGS + on_time + late.replace("01-06", "01-08"))

    assert [(m.round, m.night.day) for m in matches(league)[:2]] == [(1, 6), (1, 8)]
    assert report.schedule_changes == ""


def test_fitting_keeps_a_postponement_a_forfeit_given_ahead_and_an_opened_game(club, set_day):
    set_day(week(0))
    league = scheduled(start(club, names=pairs(6)))
    stored = league.stages.get().matches
    (postponed, opened, _), forfeited = (
        stored.filter(round__number=1),
        stored.filter(round__number=4)[0],
    )
    postpone_match(postponed, week(2) + timedelta(days=1), by=DESK)
    forfeit(forfeited, [0], by=DESK)
    [link], who = open_games(opened), {side.name for side in opened.sides.all()}

    load(league, HEADINGS + of_round(league, 5, week(0)))

    now = {match.id: match for match in matches(league)}
    assert now[postponed.pk].night == week(2) + timedelta(days=1)
    assert (now[forfeited.pk].round, now[forfeited.pk].night) == (4, week(3))
    assert {side.name for side in now[stored.get(games=link).pk].sides} == who
    assert_whole(league, pairs(6))


def test_a_newcomers_result_and_a_rosters_say_what_they_do_to_the_schedule(league, set_day):
    set_day(week(0))
    assert "4 matches are drawn" in preview(league, "Ivy & Jo", "roster").schedule_changes

    report = attempt(league, f"{HEADINGS}{week(0)},Ivy & Jo,11,Ann & Cal,7")

    assert "3 matches are drawn" in report.schedule_changes
    assert_whole(league, [entry.name for entry in league.entries.all()])


def test_filling_a_schedule_takes_no_queries_for_each_row(club):
    def queries(count):
        league = scheduled(start(club, names=pairs(count), name=f"Of {count}"))
        text = HEADINGS + of_round(league, 1, week(0)).replace(",7", f",{count // 2}")
        with CaptureQueriesContext(connection) as captured:
            load(league, text)
        return len(captured)

    assert queries(4) == queries(12)


def test_a_fixture_list_becomes_a_schedule_that_results_then_fill(club, set_day):
    set_day(week(-1))
    text = f"date,home,away\n{week(0)},Aces,Kings\n{week(1)},Aces,Jacks\n"

    batch = load(new(club), text)
    league = batch.competition

    assert batch.summary == "2 matches scheduled"
    assert schedule(league) == [(week(0), 1, ["Aces", "Kings"]), (week(1), 2, ["Aces", "Jacks"])]
    assert effects(attempt(league, f"{HEADINGS}{week(0)},Kings,11,Aces,7")) == ["fills"]
    assert effects(attempt(league, text)) == ["already", "already"]
    assert [m.finished for m in matches(league)] == [True, False]


def test_a_whole_printed_season_is_kept_and_can_have_a_night_called_off(club, set_day):
    set_day(week(-1))
    league = load(new(club), own_season(pairs(4), 3, ("", ""))).competition
    printed = schedule(league)

    call_off(league.nights.first(), by=DESK)

    assert schedule(league) == [(day + timedelta(weeks=1), *rest) for day, *rest in printed]


def test_a_blank_row_leaves_its_match_alone_unless_the_file_is_preferred(club, set_day):
    set_day(week(-1))
    league, text = (
        scheduled(start(club, names=pairs(4))),
        own_season(pairs(4), 3, ("", ""), first=1),
    )
    assert set(effects(attempt(league, text))) == {"already"}

    load(league, text, prefer_file=True)

    assert sorted({m.night for m in matches(league)}) == [week(1), week(2), week(3)]
    assert not any(m.postponed or m.table is None for m in matches(league))
    assert_whole(league, pairs(4))


def test_a_new_league_has_its_results_on_their_nights_and_the_rest_drawn(club, set_day):
    set_day(week(3) - timedelta(days=2))
    before = row_counts(history=False)

    report = attempt(new(club, meetings=1), own_season(pairs(6), 3))

    league = report.saved.competition
    assert_whole(league, pairs(6))
    assert {(m.night, m.round, m.finished) for m in matches(league)} == {
        (week(n), n + 1, n < 3) for n in range(5)
    }
    assert report.schedule_changes == (
        "6 matches are drawn, from January 27 on. The season ends on February 3."
    )
    undo_import(report.saved, by=DESK)
    assert row_counts(history=False) == before
