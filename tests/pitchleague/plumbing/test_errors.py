import pytest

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
