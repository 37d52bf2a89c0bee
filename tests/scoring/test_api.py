from concurrent.futures import ThreadPoolExecutor
from threading import Barrier
from uuid import uuid4

import pytest
from django.db import connection
from rest_framework.test import APIClient

from scoring.models import Game

pytestmark = pytest.mark.django_db
SIDES = [["Ann", "Cal"], ["Bea", "Dov"]]
HAND = {"bidder": "Ann", "bid": 3, "taken": [3, 1]}


def start(api, **fields):
    return api.post("/api/v1/games/", {"rules": "four-point", "sides": SIDES, **fields})


def send(api, game, line, *, line_id=None, after=None, key=None):
    body = {"id": line_id or uuid4(), "after": after, "line": line}
    headers = {"X-Scoring-Key": game["key"] if key is None else key}
    return api.post(f"/api/v1/games/{game['id']}/hands/", body, headers=headers)


@pytest.fixture
def started(api):
    return start(api, options={"target": 21}).json()


def test_anyone_with_the_id_reads_the_game_but_not_its_key(api, started):
    line_id = uuid4()
    assert (started["last"], started["rules"]["target"]) == (None, 21)
    assert send(api, started, HAND, line_id=line_id).status_code == 201

    read = APIClient().get(f"/api/v1/games/{started['id']}/")

    expected = {
        "totals": [3, 1],
        "finished": False,
        "winners": [],
        "reason": None,
        "dealer": "Bea",
        "hands": [{"change": [3, 1], "made": True}],
        "last": str(line_id),
    }
    assert read.json().items() >= expected.items()
    assert started["key"] not in read.text


def test_each_fate_of_a_line_has_its_status(api, started):
    line_id, other = uuid4(), HAND | {"bid": 2}
    send(api, started, HAND, line_id=line_id)

    again = send(api, started, HAND, line_id=line_id)
    twin = send(api, started, HAND)
    reused = send(api, started, other, line_id=line_id)
    stale = send(api, started, other)
    illegal = send(api, started, HAND | {"bid": 5}, after=line_id)

    assert [answer.status_code for answer in (again, twin)] == [200, 200]
    assert twin.json()["totals"] == [3, 1]
    assert [(a.status_code, a.json()["error"]["code"]) for a in (reused, stale, illegal)] == [
        (409, "id_reused"),
        (409, "held"),
        (400, "bid_out_of_range"),
    ]
    assert illegal.json()["error"]["hand"] == 2


@pytest.mark.parametrize("key", ["", "guess", "clé"])
def test_writing_needs_the_key(api, started, key):
    assert send(api, started, HAND, key=key).status_code in {401, 403}
    assert Game.objects.get().last is None


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"rules": "five-card-stud"}, "bad_rules"),
        ({"options": {"target": "lots"}}, "bad_rules"),
        ({"sides": [["Ann"], ["Ann"]]}, "bad_sides"),
        ({"sides": [["Ann"], [" "]]}, "bad_sides"),
        ({"first_dealer": "Zed"}, "unknown_player"),
    ],
)
def test_a_game_that_cannot_be_played_is_refused_in_the_engines_words(api, fields, code):
    answer = start(api, **fields)

    assert (answer.status_code, answer.json()["error"]["code"]) == (400, code)
    assert not Game.objects.exists()


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("three", "malformed"),
        ({"undo": "that"}, "malformed"),
        ({"undo": str(uuid4())}, "malformed"),
        ({"final": [11]}, "malformed"),
        ({"final": [3, 2]}, "impossible_score"),
        (HAND | {"bidder": "Zed"}, "unknown_player"),
        (HAND | {"bidder": 4}, "unknown_player"),
    ],
)
def test_a_bad_line_is_refused(api, started, line, code):
    answer = send(api, started, line)

    assert (answer.status_code, answer.json()["error"]["code"]) == (400, code)


def test_a_clash_is_shown_and_settled(api, started):
    send(api, started, HAND)
    send(api, started, HAND | {"taken": [4, 0]})
    url = f"/api/v1/games/{started['id']}/"
    clash = api.get(url).json()["clash"]

    choice = {"id": clash["id"], "choice": "held"}
    settled = api.post(f"{url}settle/", choice, headers={"X-Scoring-Key": started["key"]}).json()

    assert [version["lines"] for version in clash["versions"]] == [
        ["Ann bid 3. Ann & Cal took 3, Bea & Dov took 1."],
        ["Ann bid 3. Ann & Cal took 4, Bea & Dov took 0."],
    ]
    assert (settled["totals"], settled["clash"]) == ([4, 0], None)


@pytest.mark.django_db(transaction=True)
def test_32_clients_racing_to_write_leave_no_gap_and_no_double(api):
    game, clients = start(api, options={"target": 10_000}).json(), 32
    ready = Barrier(clients)

    def score(number):
        """Each retries a line of its own until it is added, then sends it once more."""
        client, line_id, after, statuses = APIClient(), uuid4(), None, []
        ready.wait()
        try:
            while not statuses or statuses[-1] == 409:
                answer = send(client, game, {"adjust": [number, 1]}, line_id=line_id, after=after)
                statuses.append(answer.status_code)
                after = answer.json().get("error", {}).get("last")
            again = send(client, game, {"adjust": [number, 1]}, line_id=line_id, after=after)
            return statuses[-1], again.status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(clients) as pool:
        endings = list(pool.map(score, range(clients)))

    stored = Game.objects.get()
    assert endings == [(201, 200)] * clients
    assert (stored.totals, stored.held) == ([sum(range(clients)), clients], 0)
    numbers = list(stored.hands.values_list("number", flat=True))
    assert numbers == list(range(1, len(numbers) + 1))
