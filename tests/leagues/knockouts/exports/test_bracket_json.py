import json
import subprocess
from itertools import product
from pathlib import Path
from random import Random

import pytest

from leagues.formats.advancing import UNDECIDED
from leagues.knockouts.exports.bracket_json import manager_data
from tests.leagues.formats.knockout_play import Consolation, Knockout
from tests.requirements import require_node

SHAPES = {
    "single": {},
    "third place": {"third_place": True},
    "double": {"double": True},
    "one final": {"double": True, "second_final": False},
}


def won(matches):
    """For each match that two sides played: who they were and who won."""
    return {
        match["id"]: ([side["id"] for side in sides], side["id"])
        for match in matches
        if all(sides := [match["opponent1"], match["opponent2"]])
        for side in sides
        if side.get("result") == "win"
    }


def assert_plays_on_alike(events):
    """Each event is an export from part way through, and our own finished bracket."""
    require_node("brackets-manager")
    ours = [won(manager_data(finished)["match"]) for _, finished in events]
    handed = [
        {"data": data, "winners": {match: winner for match, (_, winner) in played.items()}}
        for (data, _), played in zip(events, ours, strict=True)
    ]
    script = Path(__file__).with_name("play_on.js")
    run = subprocess.run(["node", script], input=json.dumps(handed), capture_output=True, text=True)

    assert run.returncode == 0, run.stderr
    theirs = json.loads(run.stdout)
    assert [won(outcome["matches"]) for outcome in theirs] == ours
    champions = [[part.champion for part in end.parts] for _, end in events]
    assert [outcome["champions"] for outcome in theirs] == champions


@pytest.mark.parametrize("shape", SHAPES.values(), ids=SHAPES)
def test_brackets_manager_plays_on_to_the_same_pairings_and_champion(shape):
    events = []
    for entrants, best_of in [(2, 1), (3, 3), (5, 1), (8, 3), (13, 1), (27, 1), (64, 1)]:
        coin = Random(entrants).choice
        knockout = Knockout(entrants, **shape)
        exports = [
            manager_data(knockout.play(coin, matches).bracket(best_of=best_of))
            for matches in (0, len(knockout.plan.numbered) // 2, None)
        ]
        events += [(data, knockout.bracket(best_of=best_of)) for data in exports]

    assert_plays_on_alike(events)


def test_brackets_manager_plays_on_after_a_withdrawal_or_two_absent_sides():
    events = []
    for seed in range(12):
        luck = Random(seed)
        knockout = Knockout(13, double=seed % 3 > 0).play(luck.choice, matches=seed % 10)
        if seed % 2:
            knockout.record(knockout.progress.ready[0], winner=None)
        else:
            knockout.withdrawn.append(luck.choice(knockout.seeded))
        data = manager_data(knockout.bracket())
        events.append((data, knockout.play(luck.choice).bracket()))

    assert_plays_on_alike(events)


def test_brackets_manager_plays_on_a_consolation_as_a_second_stage():
    events = []
    for entrants in (4, 5, 6, 13, 27):
        coin, main = Random(entrants).choice, Knockout(entrants)
        consolation = Consolation(main)
        while UNDECIDED in consolation.seeded:
            main.play(coin, len(main.results) + 1)
        exports = [manager_data(consolation.play(coin, count).with_main()) for count in (0, 1)]
        main.play(coin)
        events += [(data, consolation.play(coin).with_main()) for data in exports]

    assert [(stage["id"], stage["number"]) for stage in exports[0]["stage"]] == [(0, 1), (1, 2)]
    assert len(exports[0]["participant"]) == 27
    assert_plays_on_alike(events)


def test_brackets_manager_plays_on_after_two_double_forfeits_that_feed_one_match():
    events = []
    for entrants, first, double in product((8, 16), (1, 3), (False, True)):
        main = Knockout(entrants, double=double)
        main.record(first, None)
        main.record(first + 1, None)
        if double:
            events.append((manager_data(main.bracket()), main.play().bracket()))
        else:
            consolation = Consolation(main.play(matches=entrants // 2))
            data = manager_data(consolation.with_main())
            main.play()
            events.append((data, consolation.play().with_main()))

    assert_plays_on_alike(events)


def test_byes_undecided_slots_and_settings_are_spelled_as_the_package_wants():
    data = manager_data(Knockout(3, double=True).bracket(["Twins", "Twins", "Ann & Cal"]))

    assert list(data) == ["participant", "stage", "group", "round", "match", "match_game"]
    assert [each["name"] for each in data["participant"]] == [
        "Twins (seed 1)",
        "Twins (seed 2)",
        "Ann & Cal",
    ]
    assert data["stage"][0]["settings"] == {
        "size": 4,
        "seedOrdering": ["inner_outer", "natural"],
        "grandFinal": "double",
        "consolationFinal": False,
        "matchesChildCount": 0,
    }
    assert data["match"][0]["opponent2"] is None
    assert (data["match"][2]["opponent1"], data["match"][2]["opponent2"]) == (
        {"id": 0},
        {"id": None},
    )
