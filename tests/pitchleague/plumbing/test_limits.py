import pytest

from pitchleague.plumbing.limits import MEGABYTE
from pitchleague.plumbing.throttles import ANONYMOUS_WRITES, TooManyTries, client_address

pytestmark = pytest.mark.urls("tests.pitchleague.plumbing.sample_urls")


def send(client, path, size, **extra):
    return client.post(path, b"x" * size, content_type="text/plain", **extra)


def test_a_body_can_be_one_megabyte(client):
    assert send(client, "/page/", MEGABYTE).text == f"{MEGABYTE} bytes"

    refused = send(client, "/page/", MEGABYTE + 1)
    assert refused.status_code == 413
    assert "1 MB at most" in refused.text


def test_an_upload_can_be_ten(client):
    assert send(client, "/api/upload/", 10 * MEGABYTE).json() == 10 * MEGABYTE
    assert "10 MB at most" in send(client, "/api/upload/", 11 * MEGABYTE).json()["error"]["message"]


def test_a_chunked_body_is_refused_and_not_read_as_empty(client):
    response = client.generic("POST", "/api/echo/", headers={"Transfer-Encoding": "chunked"})

    assert response.json()["error"]["code"] == "length_required"


def test_a_rate_limit_counts_the_writes_of_one_address(client):
    assert [send(client, "/page/", 1).status_code for _ in range(3)] == [200, 200, 429]
    assert int(send(client, "/page/", 1)["Retry-After"]) > 0
    assert client.get("/page/").text == "0 bytes"
    assert send(client, "/page/", 1, REMOTE_ADDR="10.0.0.9").text == "1 bytes"


def test_a_hall_can_send_a_whole_game_from_each_phone_but_a_flood_is_stopped(
    api, api_as, make_user, rf
):
    request = rf.post("/")
    for _ in range(250 * 30):
        ANONYMOUS_WRITES.spend(request)
    assert api.post("/api/echo/", [1]).json() == [1]

    with pytest.raises(TooManyTries):  # noqa: PT012
        for _ in range(ANONYMOUS_WRITES.tries):
            ANONYMOUS_WRITES.spend(request)

    refused = api.post("/api/echo/", [1])
    assert (refused.status_code, refused.json()["error"]["code"]) == (429, "throttled")
    assert refused["Retry-After"] == "60"
    assert api_as(make_user("Ann")).post("/api/echo/", [1]).json() == [1]


@pytest.mark.parametrize(("behind_proxy", "address"), [(False, "127.0.0.1"), (True, "10.0.0.2")])
def test_only_our_own_proxy_is_believed_about_an_address(rf, settings, behind_proxy, address):
    settings.BEHIND_PROXY = behind_proxy

    assert client_address(rf.get("/", headers={"X-Forwarded-For": "10.0.0.1, 10.0.0.2"})) == address
