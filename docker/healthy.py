"""A container's health check: `healthy.py HOST:PORT PART` fails unless /healthz has PART as ok."""

import json
import sys
from http.client import HTTPConnection

address, part = sys.argv[1:]
connection = HTTPConnection(address, timeout=8)
connection.request("GET", "/healthz", headers={"Host": "localhost"})
state = json.load(connection.getresponse())[part]
sys.exit(0 if state == "ok" else f"{part}: {state}")
