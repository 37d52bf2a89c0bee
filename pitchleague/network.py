"""The address that the server listens on."""

import os
import socket

EVERY_INTERFACE = "0.0.0.0"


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
