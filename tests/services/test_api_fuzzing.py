"""schemathesis reads our own schema and sends what it can think of to a real server."""

import os
import subprocess

import pytest

from tests.services.installation import Installation
from tests.services.processes import python_module

CHECKS = [
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_headers_conformance",
    "response_schema_conformance",
    "unsupported_method",
]
# The same requests in the same order on every run, however slow the machine is.
REPEATABLE = [
    "--seed=1",
    "--workers=1",
    "--generation-database=none",
    "--suppress-health-check=all",
    "--request-timeout=120",
]


@pytest.mark.drill
@pytest.mark.starts_first
@pytest.mark.parametrize(
    ("database", "addresses", "phases", "examples"),
    [
        ("postgres", "real", "examples,coverage,fuzzing", 5),
        ("sqlite", "made up", "fuzzing", 3),
        pytest.param("postgres", "real", "fuzzing", 20, marks=pytest.mark.soak),
        pytest.param("sqlite", "made up", "coverage,fuzzing", 5, marks=pytest.mark.soak),
    ],
)
def test_no_request_gets_a_500_or_an_answer_unlike_the_schema(
    database, addresses, phases, examples, tmp_path, request
):
    url = request.getfixturevalue("postgres").create_database() if database == "postgres" else ""
    site = Installation(tmp_path / "data", DATABASE_URL=url)
    token, parameters = site.call("open_the_api")
    # With real clubs and games in the addresses, requests get past the 404 and reach the services.
    known = parameters if addresses == "real" else {}
    config = ["[parameters]", *(f'"path.{name}" = {value!r}' for name, value in known.items())]
    (tmp_path / "schemathesis.toml").write_text("\n".join(config))

    with site.server() as server:
        command = python_module("schemathesis.cli", "run", f"{server.url}/api/v1/schema/")
        command += [f"--checks={','.join(CHECKS)}", f"--header=Authorization: Bearer {token}"]
        command += [f"--phases={phases}", f"--max-examples={examples}", "--max-redirects=0"]
        failed = subprocess.call(
            [*command, *REPEATABLE], cwd=tmp_path, env={**os.environ, "PYTHONHASHSEED": "0"}
        )

    assert not failed, server.output
    assert "Traceback" not in server.output
