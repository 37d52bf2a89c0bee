"""Every template survives whatever its organiser does. `-rP` shows how often each action ran."""

import os
from collections import Counter
from random import Random

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import seed as seeded
from hypothesis.stateful import run_state_machine_as_test

from leagues.competitions.competition_templates import TEMPLATES
from tests.leagues.seasons.actions import ACTIONS
from tests.leagues.seasons.machine import SeasonMachine
from tests.leagues.seasons.setups import DAYS, SETUPS

SEED = int(os.environ.get("SEED", "0"))
each_setup = pytest.mark.parametrize("setup", SETUPS, ids=str)
each_day = pytest.mark.parametrize("setup", DAYS, ids=str)


@pytest.fixture
def counts():
    counts = Counter()
    yield counts
    for name in sorted({name for name, _ in counts}):
        print(f"{name}: {counts[name, 'accepted']} accepted, {counts[name, 'refused']} refused")


def never_accepted(counts):
    return [action.name for action in ACTIONS if not counts[action.name, "accepted"]]


@pytest.fixture
def play(db, set_day, counts, monkeypatch):
    def play_seasons(setup, *, seed, seasons, steps, wanted=()):
        @seeded(seed)
        def machine():
            monkeypatch.setattr("random._urandom", Random(seed).randbytes)
            return SeasonMachine(
                setup, seed=seed, steps=steps, wanted=wanted, counts=counts, set_day=set_day
            )

        chosen = settings(
            max_examples=seasons,
            stateful_step_count=steps,
            phases=[Phase.generate],  # Shrinking would replay whole seasons.
            report_multiple_bugs=False,
            suppress_health_check=list(HealthCheck),
        )
        run_state_machine_as_test(machine, settings=chosen)

    return play_seasons


def test_every_template_has_a_machine_in_each_of_its_formats():
    offered = {(key, each) for key, template in TEMPLATES.items() for each in template.formats}

    assert {(setup.template, setup.format) for setup in SETUPS} == offered


def test_a_few_steps_of_one_season(play, counts):
    play(SETUPS[0], seed=SEED, seasons=1, steps=8)

    assert len(never_accepted(counts)) < len(ACTIONS)


@pytest.mark.drill
@pytest.mark.starts_first
def test_a_short_season_of_each_template_takes_every_action(play, counts):
    for setup in SETUPS:
        play(setup, seed=SEED, seasons=1, steps=15, wanted=never_accepted(counts))
    # Chance can leave an action with nothing to act on, and a change to the product alters chance.
    for seed, setup in enumerate((*DAYS, *SETUPS) * 4, start=SEED + 100):
        wanted = never_accepted(counts)
        if any(setup.offers(action, setup.kind) for action in ACTIONS if action.name in wanted):
            play(setup, seed=seed, seasons=1, steps=12, wanted=wanted)

    assert never_accepted(counts) == []


@pytest.mark.drill
@each_setup
def test_a_long_season(play, setup):
    play(setup, seed=SEED + 1, seasons=1, steps=42)


@pytest.mark.drill
@each_day
def test_a_tournament_day(play, setup):
    play(setup, seed=SEED + 1, seasons=1, steps=30)


@pytest.mark.soak
@each_day
def test_many_tournament_days(play, setup):
    play(setup, seed=SEED + 2, seasons=int(os.environ.get("SEASONS", "10")), steps=45)


@pytest.mark.soak
@each_setup
def test_many_long_seasons(play, setup):
    play(setup, seed=SEED + 2, seasons=int(os.environ.get("SEASONS", "10")), steps=70)
