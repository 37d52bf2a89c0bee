"""Makes the site a laptop in a hall, whose network adapters are made up."""

import ifaddr
from django.core.cache import cache

from pitchleague.accounts.at_laptop import opening_path
from pitchleague.plumbing.hall import Hall


def join_networks(monkeypatch, adapters):
    """`adapters` has an address for each adapter's name."""
    found = [ifaddr.Adapter(n, n, [ifaddr.IP(ip, 24, n)]) for n, ip in adapters.items()]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: found)
    cache.clear()


def become_a_laptop(settings, monkeypatch, folder):
    settings.DATA_DIR, settings.HALL = folder, Hall("0.0.0.0", 8000)
    settings.ALLOWED_HOSTS = ["*"]
    join_networks(monkeypatch, {"lo": "127.0.0.1", "wlan0": "192.168.1.5"})


def sit_at_the_laptop(client):
    """It becomes the browser that `start` opens."""
    client.defaults["HTTP_HOST"] = "127.0.0.1:8000"
    client.get(opening_path())
