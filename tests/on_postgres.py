"""Runs pytest on a throwaway PostgreSQL: `python -m tests.on_postgres [pytest's arguments]`."""

import os
import subprocess
import sys

import pytest

from tests.services.processes import Postgres, python_module


def main():
    try:
        postgres = Postgres(durable=False)
    except (pytest.skip.Exception, pytest.fail.Exception) as missing:
        return missing.msg
    with postgres:
        environment = {**os.environ, "TEST_DATABASE_URL": postgres.create_database()}
        return subprocess.call(python_module("pytest", *sys.argv[1:]), env=environment)


if __name__ == "__main__":
    sys.exit(main())
