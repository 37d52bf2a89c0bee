import sqlite3
from contextlib import closing

import pytest
from django.db import OperationalError
from psycopg import errors

from pitchleague.failures import outage

pytestmark = pytest.mark.urls("tests.pitchleague.plumbing.sample_urls")


@pytest.mark.parametrize(
    ("path", "status", "code", "words"),
    [
        ("/api/fail/conflict/", 409, "conflict", "Another phone"),
        ("/api/fail/missing/", 404, "not_found", "Nothing is at this address"),
        ("/api/fail/invalid/", 400, "invalid", "The club is full."),
        ("/api/fail/database/", 503, "unavailable", "Try again"),
        ("/api/fail/bug/", 500, "server_error", "The fault is ours"),
        ("/api/nowhere/", 404, "not_found", "Nothing is at this address"),
        ("/api/private/", 401, "not_authenticated", "credentials"),
        ("/api/upload/?name=%00", 400, "bad_request", "%00"),
    ],
)
def test_every_failure_has_one_shape(api, path, status, code, words):
    api.raise_request_exception = False

    response = api.get(path)

    assert (response.status_code, response.json()["error"]["code"]) == (status, code)
    assert words in response.json()["error"]["message"]
    assert "default-src 'self'" in response["Content-Security-Policy"]


def test_a_query_that_the_database_refuses_is_our_fault_and_no_outage(api, db):
    api.raise_request_exception = False

    response = api.get("/api/bad-query/")

    assert (response.status_code, response.json()["error"]["code"]) == (500, "server_error")


def described(cause):
    error = OperationalError()
    error.__cause__ = cause
    return outage(error)


@pytest.mark.parametrize(
    ("mine", "others", "words"),
    [
        ("PRAGMA max_page_count=1", "", "disk is full"),
        ("PRAGMA query_only=ON", "", "cannot be read or written"),
        ("", "BEGIN IMMEDIATE", "busy"),
    ],
)
def test_an_outage_of_sqlite_is_named(tmp_path, mine, others, words):
    one, other = (sqlite3.connect(tmp_path / "db", timeout=0) for _ in range(2))
    with closing(one), closing(other):
        one.execute(mine)
        other.execute(others)
        with pytest.raises(sqlite3.OperationalError) as failure:
            one.execute("CREATE TABLE hands (bid)")

    assert words in described(failure.value)


@pytest.mark.parametrize(
    ("cause", "words"),
    [
        (errors.DiskFull, "disk is full"),
        (errors.DeadlockDetected, "busy"),
        (errors.AdminShutdown, "not answering"),
        (errors.ConnectionTimeout, "not answering"),
    ],
)
def test_an_outage_of_postgresql_is_named(cause, words):
    assert words in described(cause())


def test_an_error_can_carry_more(api):
    assert api.get("/api/fail/conflict/").json()["error"]["last"] == 7


def test_a_nested_field_is_named_by_its_path(api):
    assert api.get("/api/fail/nested/").json()["error"] == {
        "code": "invalid",
        "message": "players.1.name: Too long.",
        "fields": {"players.1.name": ["Too long."]},
    }


@pytest.mark.parametrize(
    "body",
    [
        b"{",
        b"\xff\xfe\xfd",
        b"[" * 5000,
        b"[" * 40 + b"]" * 40,
        b"NaN",
        b"[1e999]",
        b"9" * 5000,
        rb'{"name": "A\u0000"}',
        rb'{"\u0000": 1}',
        rb'["\ud800"]',
    ],
    ids=lambda body: repr(body[:20]),
)
def test_json_that_cannot_be_stored_is_refused(api, body):
    response = api.post("/api/echo/", body, content_type="application/json")

    assert (response.status_code, response.json()["error"]["code"]) == (400, "parse_error")


def test_ordinary_json_arrives_unchanged(api):
    document = {"sides": [["Ζωή", "🂡"]], "taken": [2, -0.5], "last": None}

    assert api.post("/api/echo/", document).json() == document


def test_a_page_fails_as_a_page(client):
    assert "<h1>No such page</h1>" in client.get("/nowhere/").text
