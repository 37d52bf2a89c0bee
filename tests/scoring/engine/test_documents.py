import copy
import json
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.engine import Code, Refusal, Rules, score
from tests.scoring.engine.house_rules import random_rules
from tests.scoring.engine.tables import table
from tests.scoring.engine.test_cases import CASES

HAND = {"bidder": "Ann", "bid": 2, "taken": [2, 2]}
GAME = {"rules": "four-point", "sides": table(), "hands": [HAND]}
FIELDS = [
    *Rules.model_fields,
    *("rules", "options", "sides", "first_dealer", "final", "winner", "time", "passed", "adjust"),
    *("note", "bidder", "bid", "partner", "dealer", "trump", "all_tricks", "taken", "tricks"),
    *("key", "label", "value", "optional", "made", "failed", "high", "game"),
]
AWKWARD = [
    *(None, True, False, 0, 1, -1, 2, 7, 10**4000, -(10**30), 2.0, float("nan"), float("inf")),
    *("", " ", "Ann", "Dov", "moon", "S", "AS", "HJ", "\x00", "\ud800", "{x}", "%s", "x" * 999),
    *([], {}, [[]], [None], [0, 0], [1, 2, 3], {"\ud800": 1}, {"key": "x"}, [{"key": "high"}]),
]

any_text = st.text("aS1 {\n\x00é♠", max_size=4)
any_json = st.recursive(
    st.sampled_from(AWKWARD) | st.integers() | any_text,
    lambda inner: (
        st.lists(inner, max_size=4)
        | st.dictionaries(st.sampled_from(FIELDS) | any_text, inner, max_size=4)
    ),
    max_leaves=12,
)


def answer(document):
    """The result or the refusal, either of which must be fit to store and send."""
    try:
        result = score(document)
    except Refusal as refusal:
        result = refusal.as_json()
    if error := result.get("error"):
        assert "\x00" not in error["message"]
        assert 10 < len(error["message"]) < 1200
    json.dumps(result, ensure_ascii=False, allow_nan=False).encode()
    return result


def containers(value):
    if isinstance(value, dict | list):
        yield value
        for inner in value.values() if isinstance(value, dict) else value:
            yield from containers(inner)


def damage(document, chance):
    place = chance.choice(list(containers(document)))
    keys = list(place) if isinstance(place, dict) else list(range(len(place)))
    junk, roll = copy.deepcopy(chance.choice(AWKWARD)), chance.random()
    if keys and roll < 0.15:
        del place[chance.choice(keys)]
    elif keys and roll < 0.3:
        place[chance.choice(keys)] = copy.deepcopy(place[chance.choice(keys)])
    elif keys and roll < 0.7:
        place[chance.choice(keys)] = junk
    elif isinstance(place, dict):
        place[chance.choice(FIELDS)] = junk
    else:
        place.append(junk)


@settings(max_examples=200)
@given(any_json, st.sampled_from([None, *GAME, "options", "first_dealer"]))
def test_no_json_at_all_raises_anything_but_a_refusal(value, field):
    assert answer(value if field is None else {**GAME, field: value}).keys() & {"totals", "error"}


@pytest.mark.parametrize("tries", [4_000, pytest.param(50_000, marks=pytest.mark.soak)])
def test_no_damage_to_a_real_game_raises_anything_but_a_refusal(tries):
    chance, codes = Random(tries), set()
    games = [json.dumps(case["game"]) for case in CASES]
    for _ in range(tries):
        document = json.loads(chance.choice(games))
        if chance.random() < 0.3:
            document["rules"] = random_rules(chance).as_json()
        for _ in range(chance.randint(0, 2)):
            damage(document, chance)
        codes.add(answer(document).get("error", {}).get("code"))

    assert codes == {None, *Code}


@pytest.mark.parametrize(
    ("change", "code", "hand", "message"),
    [
        ({"hnads": []}, "malformed", None, "“hnads” is not a known field."),
        ({"hands": None}, "malformed", None, "A game needs either “hands” or “final”."),
        ({"time": True}, "malformed", None, "“winner” and “time” go with “final”"),
        ({"hands": [HAND] * 501}, "malformed", None, "“hands” can hold at most 500."),
        ({"hands": None, "final": [11]}, "malformed", None, "Give 2 totals"),
        ({"sides": "Ann"}, "malformed", None, "“sides” must be a list."),
        ({"sides": [["Ann"], ["Ann"]]}, "bad_sides", None, "“Ann” is at the table twice."),
        ({"sides": [["Ann"], [" "]]}, "bad_sides", None, "Every player needs a name."),
        ({"sides": [["Ann"], ["B\n"]]}, "bad_sides", None, "“B?” has a character"),
        ({"sides": [["Ann"], ["B" * 101]]}, "bad_sides", None, "at most 100 characters"),
        ({"sides": [["Ann"]]}, "bad_sides", None, "at least two sides"),
        ({"sides": [[], []]}, "bad_sides", None, "1 to 3 players"),
        ({"sides": [[c] for c in "abcdefghij"]}, "bad_sides", None, "at most 9 players"),
        ({"rules": "call-partner"}, "bad_sides", None, "each scoring alone"),
        ({"rules": "fourpoint"}, "bad_rules", None, "Did you mean “four-point”?"),
        ({"first_dealer": "Zed"}, "unknown_player", None, "players are Ann, Bea, Cal and Dov"),
        ({"hands": [HAND, 3]}, "malformed", 2, "A line is an object"),
        ({"hands": [{**HAND, "bid": "3"}]}, "malformed", 1, "“bid” must be a whole number or"),
        ({"hands": [{**HAND, "bid": True}]}, "malformed", 1, "“bid” must be a whole number or"),
        ({"hands": [{**HAND, "bid": None}]}, "malformed", 1, "both the bidder and the bid"),
        ({"hands": [{**HAND, "points": {}}]}, "malformed", 1, "exactly one of"),
        ({"hands": [{"passed": 1}]}, "malformed", 1, "“passed” must be true"),
        ({"hands": [{"adjust": [1]}]}, "malformed", 1, "Give 2 numbers"),
        ({"hands": [{**HAND, "bid": 9}, 3]}, "bid_out_of_range", 1, "top bid in this game is 4"),
        ({"hands": [{"time": True}, 3]}, "game_over", 2, "The game is over"),
    ],
)
def test_a_bad_document_is_refused_with_its_cause(change, code, hand, message):
    error = answer({**GAME, **change})["error"]

    assert (error["code"], error["hand"]) == (code, hand)
    assert message in error["message"]


def test_scoring_leaves_the_document_as_it_was():
    documents = [case["game"] for case in CASES]
    before = copy.deepcopy(documents)

    for document in documents:
        answer(document)

    assert documents == before
