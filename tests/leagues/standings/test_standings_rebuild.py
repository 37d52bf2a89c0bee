"""However a season came to be, its standings are those of one that took the straight road."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.django import TestCase

from leagues.clubs.services.clubs import create_club
from leagues.competitions.services.entries import rejoin, withdraw
from leagues.matches.services.results import enter_score, forfeit, reset_match
from leagues.models import StandingsSnapshot
from leagues.standings.queries import competitions_behind, standings_for
from leagues.tasks import refresh_standings
from scoring.engine import Refusal
from tests.cast import DESK, pairs, scheduled, start

ENTRIES = 5
MATCHES = ENTRIES * (ENTRIES - 1) // 2

match_numbers, entry_numbers = st.integers(0, MATCHES - 1), st.integers(1, ENTRIES)
scores = st.tuples(st.integers(11, 13), st.integers(-3, 10)).flatmap(st.permutations)
events = st.one_of(
    st.tuples(st.just("score"), match_numbers, scores),
    st.tuples(st.just("score"), st.integers(0, 2), scores),
    st.tuples(st.just("forfeit"), match_numbers, st.sampled_from([(0,), (1,), (0, 1)])),
    st.tuples(st.just("reset"), st.integers(0, 2), st.none()),
    st.tuples(st.just("withdraw"), entry_numbers, st.booleans()),
    st.tuples(st.just("rejoin"), entry_numbers, st.none()),
)


def happen(league, kind, number, detail):
    if kind == "withdraw":
        return withdraw(league.entries.get(number=number), void_results=detail, by=DESK)
    if kind == "rejoin":
        return rejoin(league.entries.get(number=number), by=DESK)
    match = league.stages.get().matches.exclude(sides__state="bye")[number]
    if kind == "score":
        return enter_score(match, detail, link=match.games.filter(detached=False).first(), by=DESK)
    return forfeit(match, detail, by=DESK) if kind == "forfeit" else reset_match(match, by=DESK)


def recount(stage):
    """Games, points for and points against, counted from the sheets' own lines."""
    void = set(stage.places.filter(results_void=True).values_list("entry", flat=True))
    counts = {entry: [0, 0, 0] for entry in stage.places.values_list("entry", flat=True)}
    for match in stage.matches.filter(games__detached=False):
        entries = [side.entries.get().pk for side in match.sides.all()]
        line = match.games.get(detached=False).game.hands.last().line
        for side, entry in enumerate(entries if void.isdisjoint(entries) else ()):
            game = (1, line["final"][side], line["final"][1 - side])
            counts[entry] = [sum(pair) for pair in zip(counts[entry], game, strict=True)]
    return counts


def assert_equals_a_rebuild(history):
    league = scheduled(start(create_club("Elks", owner=None), names=pairs(ENTRIES)))
    stage = league.stages.get()
    for event in [("score", 0, (11, 0)), *history]:
        with suppress(Refusal):
            happen(league, *event)
        refresh_standings(league.pk)
    assert competitions_behind() == []
    kept = standings_for(stage)

    StandingsSnapshot.objects.all().delete()

    assert standings_for(stage) == kept
    assert recount(stage) == {
        row.entry: [row.tally.games, row.tally.points_for, row.tally.points_against]
        for row in kept.rows
    }


def test_after_one_of_each_event_they_equal_a_rebuild(db):
    results = [("score", 1, (4, 11)), ("score", 0, (-2, 12)), ("forfeit", 2, (0,))]
    entries = [("withdraw", 1, True), ("withdraw", 2, False), ("rejoin", 2, None)]

    assert_equals_a_rebuild([*results, ("reset", 2, None), *entries])


@pytest.mark.drill
class TestRebuild(TestCase):
    @settings(max_examples=10)
    @given(st.lists(events, min_size=6, max_size=14))
    def test_after_any_results_corrections_and_withdrawals_they_equal_a_rebuild(self, history):
        assert_equals_a_rebuild(history)
