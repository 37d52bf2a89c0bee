"""Worked games: every field under `expect` must equal the result's."""

import json
from pathlib import Path

import pytest

from scoring.engine import Refusal, score

CASES = [
    json.loads(line)
    for path in sorted((Path(__file__).parent / "cases").glob("*.jsonl"))
    for line in path.read_text(encoding="utf-8").splitlines()
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_worked_game(case):
    try:
        result = score(case["game"])
    except Refusal as refusal:
        result = {"error": {"code": refusal.code, "hand": refusal.hand}}

    assert {field: result.get(field) for field in case["expect"]} == case["expect"]
