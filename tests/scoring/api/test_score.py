import pytest
from jsonschema import Draft202012Validator

from scoring.engine import Refusal, score
from tests.scoring.engine.test_cases import CASES

URL = "/api/v1/score/"


def expected(document):
    try:
        return 200, score(document)
    except Refusal as refusal:
        return 400, refusal.as_json()


def test_it_answers_as_the_engine_does_with_no_account_and_no_database(api):
    for case in CASES:
        response = api.post(URL, case["game"])

        assert (response.status_code, response.json()) == expected(case["game"])


@pytest.mark.parametrize("body", [b"", b"{", b"[1]", b"null", b"\xff\xfe{", b"[" * 5000])
def test_a_body_that_is_no_game_is_malformed(api, body):
    response = api.post(URL, body, content_type="application/json")

    error = response.json()["error"]
    assert (response.status_code, error["code"], error["hand"]) == (400, "malformed", None)


def test_the_schema_is_true_of_every_worked_game(api):
    schema = api.get("/api/v1/schema/", HTTP_ACCEPT="application/json").json()
    operation = schema["paths"][URL]["post"]

    def fits(part, value):
        shape = {
            **part["content"]["application/json"]["schema"],
            "components": schema["components"],
        }
        return Draft202012Validator(shape).is_valid(value)

    for case in CASES:
        status, answer = expected(case["game"])
        assert fits(operation["requestBody"], case["game"]), case["name"]
        assert fits(operation["responses"][str(status)], answer), case["name"]
    for wrong in ({"rules": "whist"}, {"options": {"target": "21"}}, {"hands": [{"bdi": 2}]}):
        assert not fits(operation["requestBody"], {**CASES[0]["game"], **wrong})
