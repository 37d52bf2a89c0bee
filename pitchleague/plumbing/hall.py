"""A laptop's address on the hall's network, which follows the wifi, and the phones that reach it.

`start` and `serve --lan` set `settings.HALL`, unless PITCHLEAGUE_URL says that the site is hosted.
"""

import os
import socket
import time
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from datetime import timedelta
from ipaddress import IPv4Interface, ip_address
from typing import NamedTuple

import ifaddr
from django.conf import settings
from django.core.cache import cache
from django.utils import timezone

from pitchleague.plumbing.notes import read_note, write_note

# Parts of the names of adapters that lead to containers, virtual machines or a VPN.
_VIRTUAL = (
    *("docker", "br-", "bridge", "veth", "virbr", "vmnet", "vmware", "vbox", "virtual", "vpn"),
    *("tun", "tap", "wg", "wireguard", "tailscale", "zerotier", "zt", "hamachi", "nordlynx"),
)
_WIFI = ("wi-fi", "wifi", "wireless", "wl", "en0")
_HOTSPOT = "wi-fi direct"  # Windows calls its own hotspot virtual.

EVERY_INTERFACE = "0.0.0.0"
RECENT_MINUTES = 10
_EVENING = timedelta(hours=12)
_KEPT_SECONDS = 3
_NOTE_AGAIN_SECONDS = 60


@dataclass(frozen=True)
class Hall:
    """Where the server listens."""

    host: str
    port: int

    @property
    def is_on_every_network(self) -> bool:
        return self.host in {EVERY_INTERFACE, "::"}

    @property
    def own_host(self) -> str:
        """Where this computer's own browser finds it."""
        return "127.0.0.1" if self.is_on_every_network else self.host


class Network(NamedTuple):
    interface: IPv4Interface
    name: str
    is_virtual: bool
    is_wifi: bool

    @property
    def url(self) -> str:
        return http_url(str(self.interface.ip), settings.HALL.port)


def http_url(address: str, port: int) -> str:
    return f"http://[{address}]:{port}" if ":" in address else f"http://{address}:{port}"


def free_address(host: str, port: int) -> str:
    """Resolve the host, and raise OSError unless its port is free.

    Granian would quietly share a port with another Granian, each taking half the requests.
    """
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    with socket.socket(family) as probe:
        if os.name == "posix":  # A server that has just stopped is not in the way.
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        probe.bind((host, port))
        return str(probe.getsockname()[0])


def networks() -> list[Network]:
    """Those to choose from. There are none if `--host` has chosen."""
    found = []
    for adapter in ifaddr.get_adapters() if settings.HALL.is_on_every_network else ():
        for each in (each for each in adapter.ips if each.is_IPv4):
            interface = IPv4Interface((each.ip, each.network_prefix))
            words = f"{adapter.nice_name} {each.nice_name}".lower()
            is_virtual = any(word in words for word in _VIRTUAL) and _HOTSPOT not in words
            is_wifi = any(word in words for word in _WIFI)
            if not (interface.ip.is_loopback or interface.ip.is_link_local):
                found.append(Network(interface, each.nice_name, is_virtual, is_wifi))
    return found


def hall_url() -> str | None:
    """The address for phones, or None with no network. It can be a few seconds old."""
    return cache.get_or_set("hall-url", _best_url, _KEPT_SECONDS) or None


def name_url() -> str:
    """For a link that is made with no network. Many phones can find a computer by its name."""
    return http_url(f"{socket.gethostname().partition('.')[0].lower()}.local", settings.HALL.port)


def phones_at(url: str | None) -> int:
    """How many other devices have lately reached the laptop at that address."""
    return sum(via == url for via, _ in _visits(timedelta(minutes=RECENT_MINUTES)).values())


def is_own_address(address: str) -> bool:
    own = {each.ip for adapter in ifaddr.get_adapters() for each in adapter.ips if each.is_IPv4}
    return address.removeprefix("::ffff:") in {"127.0.0.1", "::1", *own}


class Visitors:
    """Notes each phone once a minute, on a thread of its own, so that no request waits."""

    def __init__(self) -> None:
        self._noted_at: dict[str, float] = {}
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="visitors")

    def see(self, address: str) -> Future[None] | None:
        now = time.monotonic()
        if now - self._noted_at.get(address, -_NOTE_AGAIN_SECONDS) < _NOTE_AGAIN_SECONDS:
            return None
        self._noted_at[address] = now
        return self._thread.submit(_note_visit, address)


def _note_visit(address: str) -> None:
    if not is_own_address(address):
        # The phone's own address says which network it is on. Its Host header could be made up.
        phone = ip_address(address.removeprefix("::ffff:"))
        via = next((n.url for n in networks() if phone in n.interface.network), None) or _best_url()
        write_note("phones", _visits(_EVENING) | {address: (via, timezone.now().timestamp())})


def _visits(within: timedelta) -> dict[str, tuple[str, float]]:
    """For each phone's address, the laptop's address that it used, and when."""
    now, visits = timezone.now().timestamp(), read_note("phones").items()
    return {phone: each for phone, each in visits if abs(now - each[1]) < within.total_seconds()}


def _best_url() -> str:
    """A network that phones have used beats any guess. A virtual one counts only then."""
    if not settings.HALL.is_on_every_network:
        return http_url(settings.HALL.host, settings.HALL.port)
    used = {via for via, _ in read_note("phones").values()}  # Tonight, or else last time.

    def rank(each: Network) -> tuple[object, ...]:
        guess = each.is_virtual, not each.is_wifi, not each.interface.is_private
        return each.url not in used, *guess, each.interface

    possible = [each for each in networks() if each.url in used or not each.is_virtual]
    return min(possible, key=rank).url if possible else ""
