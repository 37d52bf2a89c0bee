"""What `serve` says and refuses. tests/services/ runs the real server."""

import io
import socket

import ifaddr
import pytest
from django.core.cache import cache
from django.core.management import CommandError, call_command

from pitchleague import server
from pitchleague.accounts.at_laptop import opening_path
from pitchleague.accounts.models import DEMO_EMAIL, User
from pitchleague.accounts.signup import first_organiser_path
from pitchleague.plumbing.hall import EVERY_INTERFACE
from tests.services.processes import free_port


@pytest.fixture
def serve(db, settings, tmp_path, monkeypatch):
    """Runs the command on a pretend network, up to the point of listening."""
    settings.DATA_DIR = tmp_path
    port = free_port()

    def run(*arguments, **adapters):
        found = [
            ifaddr.Adapter(name, name, [ifaddr.IP(ip, 24, name)]) for name, ip in adapters.items()
        ]
        started = {}
        cache.clear()
        monkeypatch.setattr(ifaddr, "get_adapters", lambda: found)
        monkeypatch.setattr(
            server,
            "run",
            lambda host, _, **rest: started.update(host=host, hall=settings.HALL, **rest),
        )
        out, err = io.StringIO(), io.StringIO()
        call_command("serve", "--port", port, *arguments, stdout=out, stderr=err)
        return out.getvalue(), err.getvalue(), started

    run.port = port
    return run


def test_by_default_only_this_computer_can_connect(serve):
    out, _, started = serve()

    assert started == {"host": "127.0.0.1", "workers": 1, "hall": None}
    assert f"http://127.0.0.1:{serve.port}{first_organiser_path()}" in out


def test_the_first_organisers_link_is_not_printed_again(serve, make_user):
    make_user("Ann")

    assert "first account" not in serve()[0]


def test_the_demos_account_is_not_the_first(serve, client):
    User.objects.create_user(DEMO_EMAIL)
    path = first_organiser_path()
    assert path in serve()[0]

    client.post(path, {"name": "Ann", "email": "ann@example.org", "password": "right-bower-1907"})

    assert User.objects.count() == 2
    assert client.get(path).status_code == 404


def test_the_hall_gets_the_wifi_address_as_a_qr_code(serve):
    out, err, started = serve("--lan", lo="127.0.0.1", docker0="172.17.0.1", wlan0="192.168.1.5")

    assert started["host"] == EVERY_INTERFACE
    assert f"is at http://192.168.1.5:{serve.port}/" in out
    assert f"http://127.0.0.1:{serve.port}{opening_path()}" in out
    assert "▄▄▄▄▄" in out
    assert err == ""


def test_it_starts_before_the_wifi_is_joined(serve):
    _, err, started = serve("--lan", lo="127.0.0.1")

    assert started["hall"]
    assert "no network" in err


def test_a_site_with_an_address_of_its_own_is_never_a_laptop(serve, settings):
    settings.PUBLIC_URL = "http://pitch.example.org"

    out, _, started = serve("--lan", wlan0="192.168.1.5")

    assert started["hall"] is None
    assert opening_path() not in out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["--port", "70000"], "65535"), (["--workers", "0"], "--workers")],
)
def test_what_cannot_work_is_refused(serve, arguments, message):
    with pytest.raises(CommandError, match=message):
        serve(*arguments, lo="127.0.0.1")


def test_a_port_is_never_shared_with_another_server(serve):
    with (
        socket.create_server(("127.0.0.1", serve.port), reuse_port=True),
        pytest.raises(CommandError, match="already in use"),
    ):
        serve()
