import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command


def chart(*arguments):
    printed = StringIO()
    call_command("chart", *arguments, stdout=printed)
    return printed.getvalue()


def test_json_lists_each_rounds_tables_and_who_is_out():
    rounds = json.loads(chart("rotation", "5", "--json"))["rounds"]

    assert rounds[0] == {"tables": [[[2, 5], [3, 4]]], "out": [1]}
    assert [draw["out"] for draw in rounds] == [[1], [2], [3], [4], [5]]


def test_a_round_robin_goes_into_a_second_cycle_for_more_rounds():
    rounds = json.loads(chart("round-robin", "2", "--rounds", "3", "--json"))["rounds"]

    assert [draw["tables"] for draw in rounds] == [[[[1], [2]]], [[[2], [1]]], [[[1], [2]]]]


def test_the_printed_chart_says_how_even_it_is():
    assert chart("rotation", "5").splitlines()[:6] == [
        "Changing partners for 5 players",
        "Any two players are partners exactly once and opponents exactly twice. "
        "Each sits out exactly once.",
        "",
        "Round 1",
        "  Table 1:  2 & 5  v  3 & 4",
        "  Sitting out: 1",
    ]


def test_spare_players_can_play_three_handed():
    draw = json.loads(chart("rotation", "7", "--spare", "three-handed", "--json"))["rounds"][0]

    assert ([len(table) for table in draw["tables"]], draw["out"]) == ([2, 3], [])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("rotation 3", "A table needs 4 players"),
        ("rotation 999999999999999999999", "up to 200"),
        ("rotation 8 --rounds 0", "1 to 200 rounds"),
        ("round-robin 1", "up to 1024"),
        ("round-robin 4 --rounds 13", "1 to 12 rounds"),
    ],
)
def test_a_chart_that_cannot_be_made_is_refused_with_the_reason(arguments, message):
    with pytest.raises(CommandError, match=message):
        chart(*arguments.split())
