"""A league survives whatever its organiser does. For a longer run: SEASONS=500 pytest …"""

import os
import re
from collections import Counter
from datetime import timedelta

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import initialize, rule, run_state_machine_as_test

from leagues.competitions.services import nights
from leagues.competitions.services.schedule import Plan, make_schedule, move_round, plan_of
from leagues.matches.services import results
from leagues.matches.services.rounds import close_round
from leagues.standings.queries import standings_for
from tests.cast import DESK, FIRST_NIGHT, pairs
from tests.leagues.seasons.machine import SeasonMachine, one_of, picks
from tests.leagues.seasons.model import Model

SEASONS = int(os.environ.get("SEASONS", "6"))
WEEK = timedelta(weeks=1)


def said(words, phrase):
    found = re.search(rf"(\d+) match(?:es)? {phrase}", words)
    return int(found[1]) if found else 0


class RoundRobins(SeasonMachine):
    @initialize(
        field=st.sampled_from([5, 4, 6, 3]),
        games=st.sampled_from([1, 1, 3]),
        a_night=st.sampled_from([1, 1, 2]),
        twice=st.booleans(),
    )
    def start_a_league(self, field, games, a_night, twice):
        cycles, skip = 2 if twice and field < 5 else 1, (FIRST_NIGHT + 2 * WEEK,)
        plan = Plan(first_night=FIRST_NIGHT, cycles=cycles, rounds_a_night=a_night, skip=skip)
        model = Model(FIRST_NIGHT - WEEK, cycles, games // 2 + 1, skipped=set(skip))
        self.begin(model, "weekly-league", pairs(field), games=games, schedule=plan)

    def check_season(self):
        self.model.left_out -= {self.model.places[entry] for entry in self.model.active}
        met = (frozenset(map(self.model.places.get, row.entries)) for row in self.rows.values())
        assert Counter(pair for pair in met if len(pair) == 2) == self.model.meetings()

    def check_step(self, before, after, named, words):
        if before.keys().isdisjoint(after):  # It was drawn whole.
            seated = {self.model.places.get(e) for row in after.values() for e in row.entries}
            self.model.left_out = set(self.model.places.values()) - seated
        for pk in after.keys() - named:
            old, new = before.get(pk), after[pk]
            if not old or old.day != new.day:
                assert self.model.may_use(new.day)
            if old and old.entries != new.entries:
                assert not self.model.is_over(new.day)
            if old and old.day != old.round_day and old.day != self.calling_off:
                assert new.day == old.day
        if words or not named:
            self.check_words(before, after, words)

    def check_words(self, before, after, words):
        old, new = ({k: r for k, r in rows.items() if r.entries[1:]} for rows in (before, after))
        assert said(words, "(is|are) added") - said(words, "(is|are) taken") == len(new) - len(old)
        ended, ends = (max(row.day for row in rows.values()) for rows in (old, new))
        assert ("season ends" in words) == (ends != ended)
        assert ends == ended or f"ends on {ends:%B} {ends.day}" in words
        if not old.keys() <= new.keys():
            return  # With nothing played it was drawn whole, so no match can be followed.
        both = [(row, new[pk]) for pk, row in old.items()]
        assert said(words, "on") == sum((a.day, a.round) != (b.day, b.round) for a, b in both)
        assert said(words, "pass") == sum(a.entries != b.entries for a, b in both)
        same = [(a.is_walkover, b.is_walkover) for a, b in both if a.entries == b.entries]
        assert said(words, "become") == same.count((False, True))
        assert said(words, "(is|are) no longer") == same.count((True, False))

    calling_off = None

    def a_free_day(self, days):
        day = self.model.today + timedelta(days=days)
        return day if self.model.may_use(day) else None

    @rule(pick=picks, days=st.integers(0, 21))
    def postpone(self, pick, days):
        waiting = (pk for pk in self.to_play() if pk not in self.model.games)
        if (pk := one_of(waiting, pick)) and (day := self.a_free_day(days)):
            self.act(lambda: results.postpone_match(self.match(pk), day, by=DESK), names=[pk])

    @rule(pick=picks, days=st.integers(0, 21))
    def move_a_round(self, pick, days):
        begun = self.model.begun_rounds(self.rows)
        number = one_of(sorted({row.round for row in self.rows.values()} - begun), pick)
        if number and (day := self.a_free_day(days)):
            own = [pk for pk, row in self.rows.items() if row.round == number]
            round_ = self.stage.rounds.get(number=number)
            self.act(lambda: move_round(round_, day, by=DESK), names=own)

    @rule(pick=st.integers(0, 3))
    def call_off(self, pick):
        if day := one_of(sorted({self.rows[pk].day for pk in self.to_play()}), pick):
            night, self.calling_off = self.league.nights.get(date=day), day
            self.figures.pop(day, None)
            if self.act(lambda: nights.call_off(night, by=DESK), may_refuse="Play has begun"):
                self.model.called_off.add(day)
            self.calling_off = None

    @rule(days=st.integers(0, 14), skips=st.integers(1, 3))
    def draw_again(self, days, skips):
        self.stage.refresh_from_db()
        first, skipped = self.model.today + timedelta(days=days), self.model.skipped
        self.model.skipped = {first + skips * WEEK}
        changes = {"first_night": first, "skip": tuple(self.model.skipped)}
        plan = plan_of(self.stage).model_copy(update=changes)
        if not self.act(lambda: make_schedule(self.stage, plan, by=DESK), may_refuse="already met"):
            self.model.skipped = skipped

    def play_to_the_end(self):
        for pk in self.to_play():
            results.forfeit(self.match(pk), [0], by=DESK)
        for round_ in self.stage.rounds.all():
            close_round(round_, by=DESK)
        each = (len(self.model.drawn) - 1) * self.model.cycles
        for row in standings_for(self.stage).rows:
            assert row.tally.played == each or row.entry in self.model.interrupted


def test_a_round_robin_survives_its_organiser(db, set_day):
    # Shrinking replays whole seasons, so it is done only if SHRINK is set.
    phases = [Phase.generate, *([Phase.shrink] if "SHRINK" in os.environ else [])]
    chosen = settings(
        max_examples=SEASONS,
        stateful_step_count=25,
        phases=phases,
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
    )

    run_state_machine_as_test(lambda: RoundRobins(set_day), settings=chosen)
