"""schemathesis reads our own schema and sends what it can think of to a real server."""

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


@pytest.mark.drill
@pytest.mark.starts_first
@pytest.mark.parametrize(("database", "addresses"), [("postgres", "real"), ("sqlite", "made up")])
def test_no_request_gets_a_500_or_an_answer_unlike_the_schema(
    database, addresses, tmp_path, request
):
    url = request.getfixturevalue("postgres").create_database() if database == "postgres" else ""
    site = Installation(tmp_path / "data", DATABASE_URL=url)
    site.run("migrate")
    site.call("set_hall", 2, 1, 1)
    token, parameters = site.call("open_the_api")
    # With real clubs and games in the addresses, requests get past the 404 and reach the services.
    known = parameters if addresses == "real" else {}
    config = ["[parameters]", *(f'"path.{name}" = {value!r}' for name, value in known.items())]
    (tmp_path / "schemathesis.toml").write_text("\n".join(config))

    with site.server() as server:
        command = python_module("schemathesis.cli", "run", f"{server.url}/api/v1/schema/")
        command += [f"--checks={','.join(CHECKS)}", f"--header=Authorization: Bearer {token}"]
        command += ["--seed=1", "--phases=examples,coverage,fuzzing", "--max-redirects=0"]
        command += [f"--max-examples={20 if known else 5}", "--suppress-health-check=all"]
        failed = subprocess.call(command, cwd=tmp_path)

    assert not failed, server.output
    assert "Traceback" not in server.output
