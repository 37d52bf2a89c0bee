"""How fast the engine scores whole game documents, checks and all."""

import json
import sys

from scoring.engine import PRESETS, score
from scoring.engine.simulation import simulate_game
from tests.benchmarks.harness import Report, median_seconds
from tests.scoring.engine.tables import usual_table

GAMES_OF_EACH_PRESET = 200


def as_taken(row):
    line = row.line.as_json()
    if line.pop("points", None) is not None:
        line["taken"] = row.taken
    return line


def documents(write_line, presets):
    games = [
        {
            "rules": preset.key,
            "sides": usual_table(preset),
            "hands": [
                write_line(row)
                for row in simulate_game(preset.rules, usual_table(preset), seed).rows
            ],
        }
        for seed in range(GAMES_OF_EACH_PRESET)
        for preset in presets
    ]
    return json.loads(json.dumps(games))


def hands_a_second(games):
    def score_all():
        for game in games:
            score(game)

    return sum(len(game["hands"]) for game in games) / median_seconds(score_all)


def main():
    report = Report("The engine, on whole documents")
    as_points = documents(lambda row: row.line.as_json(), PRESETS.values())
    # Counting in order can need the points named.
    countable = [p for p in PRESETS.values() if p.rules.going_out != "count_in_order"]
    for name, games in (("points", as_points), ("taken", documents(as_taken, countable))):
        report.at_least(
            f"All presets, hands given as `{name}`", hands_a_second(games), 50_000, "a second"
        )
    # These games are short, so the work done once for each document weighs most.
    short = documents(lambda row: row.line.as_json(), [PRESETS["four-point"]] * 20)
    report.at_least(
        "Four-point games alone, as `points`", hands_a_second(short), 50_000, "a second"
    )
    sys.exit(report.exit_status)


if __name__ == "__main__":
    main()
