"""The pad's JavaScript and the engine agree after every line of generated games."""

import json
import subprocess
from pathlib import Path
from random import Random
from uuid import UUID

import pytest

from scoring.engine import PRESETS, Code, Reason, Refusal, Scoreboard
from scoring.engine.awards import can_be_taken, count_points
from scoring.lines import read_line
from scoring.sheets import Sheet
from tests.requirements import require_node
from tests.scoring.engine.house_rules import random_rules
from tests.scoring.engine.tables import every_table

# The pad's buttons cannot make any other illegal line.
PAD_REFUSALS = {Code.MOON_NOT_ALLOWED, Code.POINTS_NEEDED}
LONGEST_GAME = 25


def random_line(rules, sides, seats, chance):
    roll = chance.random()
    if roll < 0.03:
        return {"time": True}
    if roll < 0.08:
        return {"adjust": [chance.randint(-6, 6) for _ in range(sides)]}
    if roll < 0.14 and rules.all_pass in ("redeal", "next_dealer"):
        return {"passed": True}
    called = rules.partners == "called"
    camps, bidder = 2 if called else sides, chance.randrange(seats)
    favourite, luck = 0 if called else bidder % sides, chance.choice([0, 0.6, 1])
    points = {
        point.key: favourite if chance.random() < luck else chance.randrange(camps)
        for point in rules.points
        if not point.optional or chance.random() < 0.85
    }
    line = {"points": points} if roll < 0.6 else {"taken": count_points(rules, points, camps)[0]}
    if chance.random() < 0.1:
        line["dealer"] = chance.randrange(seats)
    if rules.min_bid is None or (rules.all_pass == "play" and chance.random() < 0.2):
        return line
    bids = [rules.min_bid] * 3 + [chance.randint(rules.min_bid, rules.top_bid), rules.top_bid]
    if rules.moon:
        bids += ["moon", "double_moon" if rules.moon.double else "moon"]
    if called:
        line["partner"] = chance.randrange(seats)
    return line | {"bidder": bidder, "bid": chance.choice(bids), "all_tricks": roll < 0.8}


def random_game(number):
    """A game for the JavaScript, and what Python makes of it."""
    chance, presets = Random(number), list(PRESETS.values())
    rules = random_rules(chance) if number % 2 else presets[number // 2 % len(presets)].rules
    board = Scoreboard.start(rules, chance.choice(every_table(rules)))
    sides, seats = len(board.sides), len(board.seats)
    seating = chance.sample(range(seats), seats)
    sheet = Sheet(board._replace(dealer=board.seats[seating[0]]), tuple(seating))
    lines, steps = [], []
    while not sheet.outcome and len(lines) < LONGEST_GAME:
        lines.append(random_line(rules, sides, seats, chance))
        try:
            sheet = sheet.write(UUID(int=len(lines)), read_line(lines[-1], board.seating))
        except Refusal as refusal:
            steps.append(refusal.code.value)
            continue
        row, outcome = sheet.rows[-1], sheet.outcome
        ending = outcome and {"winners": list(outcome.winners), "reason": outcome.reason.value}
        dealer = board.seats.index(sheet.board.dealer)
        steps.append([list(row.change), row.made, list(row.totals), dealer, ending])
    counts = [[chance.randint(0, rules.top_bid * 2 // sides) for _ in range(sides)] for _ in "ab"]
    game = {"rules": rules.as_json(), "sides": board.sides, "seating": seating, "lines": lines}
    possible = [can_be_taken(rules, tuple(taken)) for taken in counts]
    return game | {"counts": counts}, {"steps": steps, "possible": possible}


@pytest.mark.parametrize("count", [1000, pytest.param(10_000, marks=pytest.mark.soak)])
def test_the_pad_and_the_engine_agree(count):
    games, expected = zip(*map(random_game, range(count)), strict=True)

    scored = subprocess.run(
        [require_node(), Path(__file__).with_name("score_games.mjs")],
        input="\n".join(map(json.dumps, games)),
        stdout=subprocess.PIPE,
        encoding="utf-8",
        check=True,
    )

    for game, text, result in zip(games, scored.stdout.splitlines(), expected, strict=True):
        assert json.loads(text) == result, game
    met = {
        step if isinstance(step, str) else step[-1] and step[-1]["reason"]
        for result in expected
        for step in result["steps"]
    }
    assert met == {None, *Reason, *PAD_REFUSALS} - {Reason.NO_SCORE}
