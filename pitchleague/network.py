"""This computer's place on the network."""

import ipaddress
import os
import socket

from django.conf import settings

EVERY_INTERFACE = "0.0.0.0"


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


def remember_hall_url(url: str) -> str | None:
    """Note the address that the hall uses, and return the last one if it was different."""
    note = settings.DATA_DIR / "hall_address"
    last = note.read_text(encoding="utf-8") if note.exists() else url
    note.write_text(url, encoding="utf-8")
    return None if last == url else last
