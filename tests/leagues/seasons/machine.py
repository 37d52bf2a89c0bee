"""Runs an organiser's actions through the services, and checks the season after each.

`SeasonMachine` has what every template shares: `act`, the checks, and the actions on results and
on the field. A subclass starts one kind of competition with `begin`, and adds that kind's actions.
An action calls `act`, and tells the model only if it was not refused.
"""

import re
from collections import Counter, defaultdict
from contextlib import ExitStack
from datetime import timedelta
from itertools import count

from django.db import transaction
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

from leagues.clubs.services.clubs import create_club
from leagues.competitions.services import entries, nights
from leagues.core.agreeing import NotAgreed, agreeing_to
from leagues.core.rosters import Roster
from leagues.matches.services import results
from leagues.ranking.credits import credits_by_entry
from leagues.standings.queries import load_record, standings_for
from scoring.engine import Refusal
from tests.cast import DESK, start
from tests.leagues.seasons.model import rows_of

picks, sides = st.integers(0, 40), st.integers(0, 1)
MOST_PLACES = 7


def one_of(choices, pick):
    choices = list(choices)
    return choices[pick % len(choices)] if choices else None


class SeasonMachine(RuleBasedStateMachine):
    def __init__(self, set_day):
        super().__init__()
        self.set_day, self.names, self.is_sound = set_day, count(), False
        self.undo = ExitStack()
        self.undo.enter_context(transaction.atomic())
        self.undo.callback(transaction.set_rollback, True)

    def begin(self, model, *arguments, **answers):
        self.model = model
        self.set_day(model.today)
        self.league = start(create_club("Elks", owner=None), *arguments, **answers)
        self.stage = self.league.stages.get()
        model.places = {entry.pk: entry.pk for entry in self.league.entries.all()}
        self.rows, self.figures = rows_of(self.stage), {}
        # Who last withdrew with nothing played since, and the walkovers that each gave.
        self.just_given = {}

    def teardown(self):
        with self.undo:
            if self.is_sound:
                self.play_to_the_end()

    def play_to_the_end(self):
        raise NotImplementedError

    def match(self, pk):
        return self.stage.matches.get(pk=pk)

    def entry(self, pk):
        return self.league.entries.get(pk=pk)

    def newcomers(self):
        number = next(self.names)
        return Roster((f"East {number}", f"West {number}"))

    def to_play(self):
        return [pk for pk, row in self.rows.items() if not row.finished]

    def act(self, action, *, names=(), may_refuse=""):
        """Do it as a page does: first unagreed, then with a yes. It `names` these matches."""
        before, words, self.is_sound = self.rows, "", False
        settled = self.model.settled(before) - set(names)
        try:
            try:
                with agreeing_to(""):
                    action()
            except NotAgreed as asked:
                assert rows_of(self.stage) == before
                with agreeing_to(words := str(asked)):
                    action()
                assert words in map(str, self.league.changes.all()[:2])
        except Refusal as refusal:
            if not (may_refuse and re.search(may_refuse, str(refusal))):
                raise
            assert rows_of(self.stage) == before
            return False
        self.rows = after = rows_of(self.stage)
        for pk in settled:
            assert after[pk].result == before[pk].result
            assert after[pk].day == before[pk].day or pk not in self.model.games
        self.check_figures(before, {before[pk].round_day for pk in names})
        self.check_step(before, after, set(names), words)
        return True

    def check_step(self, before, after, named, words):
        """For what is true of one kind of competition."""

    def check_figures(self, before, named_nights):
        """A night that is over, with nothing left to play, keeps every entry's figures."""
        figures = defaultdict(dict)
        credits = credits_by_entry(load_record(self.stage).results, self.stage.ranking_settings)
        for entry, own in credits.items():
            for each in own:
                if any(figure := (each.won, each.lost, each.points_for)):
                    figures[each.night].setdefault(entry, Counter())[figure] += 1
        unfinished = {row.round_day for row in before.values() if not row.finished}
        for day in self.figures.keys() - unfinished - named_nights:
            assert figures[day] == self.figures[day] or not self.model.is_over(day)
        self.figures = {day: own for day, own in figures.items() if own}

    @invariant()
    def the_season_is_sound(self):
        self.is_sound = False
        shown = {row.entry: row.tally for row in standings_for(self.stage).rows}
        tallies = {entry: (own.won, own.lost, own.games) for entry, own in shown.items()}
        assert tallies == self.model.table(self.rows)
        rows = self.rows.values()
        assert max(Counter((r.round, e) for r in rows for e in r.entries).values()) == 1
        assert max(Counter((r.round, r.table) for r in rows if r.table).values()) == 1
        for pk in self.to_play():
            assert self.rows[pk].day not in self.model.called_off
            assert pk in self.model.games or self.model.gone.isdisjoint(self.rows[pk].entries)
        self.check_season()
        self.is_sound = True

    def check_season(self):
        """For what is always true of one kind of competition."""

    def go_to(self, day):
        self.model.today = day
        self.set_day(day)

    def play(self, pk, winner):
        score = (7, 11) if winner else (11, 7)
        self.act(lambda: results.enter_score(self.match(pk), score, by=DESK), names=[pk])
        self.model.games.setdefault(pk, []).append(winner)
        self.just_given = {}

    @rule(days=st.integers(1, 8))
    def days_pass(self, days):
        self.go_to(self.model.today + timedelta(days=days))

    @rule(winner=sides, left_over=st.sampled_from([0, 0, 1]))
    def play_the_next_night(self, winner, left_over):
        days = [self.rows[pk].day for pk in self.to_play()]
        if day := next((day for day in days if not self.model.is_over(day)), None):
            self.go_to(day)
            for pk in [pk for pk in self.to_play() if self.rows[pk].day == day][left_over:]:
                self.play(pk, winner)

    @rule(pick=picks, winner=sides)
    def type_a_slip(self, pick, winner):
        due = (pk for pk in self.to_play() if self.rows[pk].day <= self.model.today)
        if pk := one_of(due, pick):
            self.play(pk, winner)

    @rule(pick=picks, side=sides)
    def forfeit(self, pick, side):
        if pk := one_of((pk for pk in self.to_play() if pk not in self.model.games), pick):
            self.act(lambda: results.forfeit(self.match(pk), [side], by=DESK), names=[pk])
            self.model.forfeits[pk] = side

    @rule(pick=picks)
    def reset(self, pick):
        decided = [*self.model.games, *self.model.forfeits]
        active = (pk for pk in decided if self.model.gone.isdisjoint(self.rows[pk].entries))
        if pk := one_of(active, pick):
            self.act(lambda: results.reset_match(self.match(pk), by=DESK), names=[pk])
            self.model.games.pop(pk, None), self.model.forfeits.pop(pk, None)

    @rule()
    def finish_the_night(self):
        today = self.model.today
        if night := self.league.nights.filter(date=today, called_off=False).first():
            own = [pk for pk, row in self.rows.items() if row.round_day == today and not row.closed]
            self.act(lambda: nights.finish_night(night, by=DESK), names=own)
            self.model.finished.add(today)

    @rule()
    def enter_late(self):
        if len(set(self.model.places.values())) < MOST_PLACES:
            roster = self.newcomers()
            self.act(lambda: entries.add_entries(self.league, [roster], by=DESK))
            newest = self.league.entries.last().pk
            self.model.places[newest] = newest

    @rule(pick=picks)
    def withdraw(self, pick):
        if pk := one_of(self.model.active, pick):
            self.leave(pk)

    @rule(pick=picks)
    def bring_back(self, pick):
        if pk := one_of(sorted(self.model.gone - self.model.replaced), pick):
            self.come_back(pk)

    @rule(pick=picks)
    def withdraw_and_bring_back(self, pick):
        pk = one_of(self.model.active, pick)
        if pk and not self.walkovers_owed_back():
            before = self.rows, standings_for(self.stage)
            self.leave(pk)
            self.come_back(pk)
            assert (self.rows, standings_for(self.stage)) == before

    @rule(pick=picks)
    def replace(self, pick):
        model, roster = self.model, self.newcomers()
        pk = one_of((pk for pk in model.places if pk not in model.replaced), pick)
        undone = self.just_given.pop(pk, set()) & self.rows.keys()
        self.act(lambda: entries.replace_entry(self.entry(pk), roster, by=DESK), names=undone)
        newest = self.league.entries.last().pk
        model.places[newest] = model.places[pk]
        model.gone.add(pk), model.replaced.add(pk), model.interrupted.update([pk, newest])
        assert not self.walkovers_owed_back()

    def leave(self, pk):
        own = [match for match, row in self.rows.items() if pk in row.entries]
        self.just_given[pk] = set(own) - self.model.settled(self.rows)
        self.act(lambda: entries.withdraw(self.entry(pk), by=DESK))
        self.model.gone.add(pk), self.model.interrupted.add(pk)

    def come_back(self, pk):
        undone = self.just_given.pop(pk, set()) & self.rows.keys()
        self.act(lambda: entries.rejoin(self.entry(pk), by=DESK), names=undone)
        self.model.gone.remove(pk)
        assert not self.walkovers_owed_back()

    def walkovers_owed_back(self):
        """Unsettled ones, on nights to come, given by a place that someone now plays in."""
        model, settled = self.model, self.model.settled(self.rows)
        in_use = {model.places[entry] for entry in model.active}
        return [
            pk
            for pk, row in self.rows.items()
            for entry, state in zip(row.entries, row.states, strict=True)
            if state == "withdrawn" and model.places[entry] in in_use
            if pk not in settled and not model.is_over(row.day)
        ]
