import ifaddr
import pytest
from django.core.cache import cache

from pitchleague.accounts.at_laptop import opening_path
from pitchleague.plumbing.hall import Hall


@pytest.fixture
def join(settings, tmp_path, monkeypatch):
    """Makes the site a laptop on the wifi. `join({adapter's name: address})` moves it."""
    settings.DATA_DIR, settings.HALL = tmp_path, Hall("0.0.0.0", 8000)
    settings.ALLOWED_HOSTS = ["*"]

    def join(adapters):
        found = [ifaddr.Adapter(n, n, [ifaddr.IP(ip, 24, n)]) for n, ip in adapters.items()]
        monkeypatch.setattr(ifaddr, "get_adapters", lambda: found)
        cache.clear()

    join({"lo": "127.0.0.1", "wlan0": "192.168.1.5"})
    return join


@pytest.fixture
def browser(join, client, db):
    """The one that `start` opens. It is `desk` too, in a test that has both."""
    client.defaults["HTTP_HOST"] = "127.0.0.1:8000"
    client.get(opening_path())
    return client
