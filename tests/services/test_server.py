"""`pitchleague serve`, really running, with no settings."""

import json
import re
import socket
from contextlib import ExitStack

import pytest

from pitchleague.lane_routes import THREADS
from pitchleague.plumbing.limits import MEGABYTE
from tests.services.installation import Installation
from tests.services.processes import wait_until

JSON = {"Content-Type": "application/json"}
FORM = f"csrfmiddlewaretoken={'a' * 32}&username=ann"
HALF_A_REQUEST = (
    f"POST /account/sign-in/ HTTP/1.1\r\nHost: localhost\r\nCookie: csrftoken={'a' * 32}\r\n"
    f"Content-Type: application/x-www-form-urlencoded\r\nContent-Length: 999\r\n\r\n{FORM}"
).encode()


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Installation(tmp_path_factory.mktemp("data")).server() as running:
        yield running


def test_an_empty_folder_becomes_a_healthy_site_with_a_link_for_its_first_account(server):
    link = re.search(rf"{server.url}(/account/first/\S+)", server.output)[1]

    assert b"Make the first account" in server.get(link).body
    wait_until(lambda: json.loads(server.get("/healthz").body)["status"] == "ok", "a heartbeat")


def test_the_sender_of_too_large_a_body_gets_the_reason(server):
    response = server.request("POST", "/api/v1/schema/", b" " * (12 * MEGABYTE), JSON)

    assert json.loads(response.body)["error"]["code"] == "too_large"


def test_a_large_upload_reaches_its_view_in_another_process(server):
    form = f"padding={'a' * 2 * MEGABYTE}&csrfmiddlewaretoken={'a' * 32}"
    headers = {
        "Cookie": f"csrftoken={'a' * 32}",
        "Content-Type": "application/x-www-form-urlencoded",
    }

    response = server.request("POST", "/c/elks/manage/files/", form, headers)

    # The token at its end was read, or this would be a 403.
    assert response.getheader("Location").startswith("/account/sign-in/")


def test_phones_that_lose_their_signal_in_mid_request_do_not_stop_the_hall(server):
    with ExitStack() as phones:
        for _ in range(sum(THREADS.values())):
            phone = phones.enter_context(socket.create_connection(("127.0.0.1", server.port)))
            phone.sendall(HALF_A_REQUEST)

        assert [server.get("/healthz").status for _ in range(20)] == [200] * 20


@pytest.mark.drill
def test_an_upgrade_first_copies_the_database(installation):
    installation.run("migrate", "accounts")

    with installation.server() as server:
        [copy] = (installation.data_dir / "copies").glob("before-upgrade-*")
        assert str(copy) in server.output
        assert server.stop() == 0


def test_a_laptop_starts_without_the_large_libraries_that_it_may_never_need(installation):
    code = "import sys, pitchleague.urls, leagues.ranking.ratings.solver; print(*sys.modules)"
    loaded = installation.run("shell", "--command", code).stdout.split()

    assert {"psycopg", "redis", "reportlab", "scipy"} & set(loaded) == set()
