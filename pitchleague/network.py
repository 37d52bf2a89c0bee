"""This computer's place on the network."""

import ipaddress
import os
import socket

import ifaddr
from django.conf import settings

EVERY_INTERFACE = "0.0.0.0"
# Adapters that lead to containers, virtual machines or a VPN, where no phone in the hall is.
VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "virtual", "tun", "tailscale", "wg")


def lan_addresses() -> list[str]:
    """Where others on a network could reach this computer, the likeliest first."""
    found = []
    for adapter in ifaddr.get_adapters():
        is_virtual = any(word in adapter.nice_name.lower() for word in VIRTUAL)
        for address in (ipaddress.IPv4Address(each.ip) for each in adapter.ips if each.is_IPv4):
            if not (address.is_loopback or address.is_link_local):
                found.append((is_virtual, not address.is_private, str(address)))
    return [address for *_, address in sorted(found)]


def free_address(host: str, port: int) -> ipaddress.IPv4Address | ipaddress.IPv6Address:
    """Resolve the host, and raise OSError unless its port is free.

    Granian would quietly share a port with another Granian, each taking half the requests.
    """
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    with socket.socket(family) as probe:
        if os.name == "posix":  # A server that has just stopped is not in the way.
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        probe.bind((host, port))
        return ipaddress.ip_address(probe.getsockname()[0])


def http_url(address: str, port: int) -> str:
    return f"http://[{address}]:{port}" if ":" in address else f"http://{address}:{port}"


def remember_hall_url(url: str) -> str | None:
    """Note the address that the hall uses, and return the last one if it was different."""
    note = settings.DATA_DIR / "hall_address"
    last = note.read_text(encoding="utf-8") if note.exists() else url
    note.write_text(url, encoding="utf-8")
    return None if last == url else last
