"""The state machine: each step is one of an organiser's actions, and every check follows it.

Hypothesis gives each step its luck. The actions are not rules of their own, since Hypothesis
leaves a random share of the rules out of each run, and a short run would miss most of them.
"""

from collections import Counter
from contextlib import ExitStack
from random import Random

from django.db import connection, transaction
from hypothesis import note
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from tests.leagues.seasons.actions import ACTIONS, play_on
from tests.leagues.seasons.actions.listing import ALL
from tests.leagues.seasons.checks import Before, check_step, check_the_end
from tests.leagues.seasons.season import NotNow, Refused, Step
from tests.leagues.seasons.shown import shown_by

lucks = st.integers(0, 1000)


class SeasonMachine(RuleBasedStateMachine):
    """It tries the actions named in `wanted` first, and adds each (name, outcome) to `counts`."""

    def __init__(self, setup, *, seed, steps, wanted, counts, set_day):
        super().__init__()
        self.setup, self.seed, self.steps, self.set_day = setup, seed, steps, set_day
        self.wanted, self.counts, self.uses = set(wanted), counts, Counter()
        self.taken, self.is_sound = 0, False
        self.undo = ExitStack()
        self.undo.enter_context(transaction.atomic())
        self.undo.callback(transaction.set_rollback, True)

    @initialize(luck=lucks)
    def start_a_competition(self, luck):
        if connection.vendor == "sqlite":
            # The same ids, whichever tests ran before.
            with connection.cursor() as cursor:
                cursor.execute("DELETE FROM sqlite_sequence")
        self.seed = f"{self.setup} {self.seed} {luck}"
        self.season = self.setup.begin(Random(self.seed), self.set_day)
        self.season.shown = shown_by(self.season.league)
        self.before = Before.of(self.season)
        self.first_play = self.season.pick(range(3))
        note(f"# {self.seed}")

    @rule(luck=lucks)
    def take_a_step(self, luck):
        season, self.is_sound = self.season, False
        season.chance.seed(f"{self.seed} {self.taken} {luck}")
        season.progress, season.step = self.taken / self.steps, Step()
        self.before = Before.of(season)
        for action in self.in_turn():
            outcome = "failed"
            try:
                action.run(season)
                outcome = "accepted"
            except NotNow:
                outcome = None
            except Refused:
                outcome = "refused"
            finally:
                if outcome:
                    note(f"# {season.model.today} {season.model.hour}h {action.name}: {outcome}")
            if outcome:
                self.wanted.discard(action.name)
                self.counts[action.name, outcome] += 1
                self.uses[action.name] += 1 / action.weight
                break
        self.taken += 1
        season.shown = shown_by(season.league)
        season.rows = season.shown.rows

    def in_turn(self):
        """Play moves on at every third step. Between, the actions least used tend to go first."""
        season = self.season

        def turn(action):
            # Of those that are wanted, the ones that few competitions offer go first.
            rarity = len(action.kinds) if action.name in self.wanted else len(ALL) + 1
            return rarity, self.uses[action.name] + season.chance.random() / action.weight

        if self.taken % 3 == self.first_play:
            yield play_on
        offered = (each for each in ACTIONS if self.setup.offers(each, season.model.kind))
        for action in sorted(offered, key=turn):
            yield action
            if action.name in self.wanted and action.follows and not self.uses[action.follows.name]:
                yield action.follows

    @invariant()
    def the_past_stays_put_and_all_agrees_with_the_model(self):
        check_step(self.season, self.before)
        self.is_sound = True

    def teardown(self):
        with self.undo:
            if self.is_sound:
                check_the_end(self.season)
