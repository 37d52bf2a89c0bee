"""What every test can use."""

import gc
from fnmatch import fnmatchcase

import pytest
from django.core.cache import caches
from django.test import TransactionTestCase
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings
from rest_framework.test import APIClient

from pitchleague.accounts.tokens import issue_token
from tests.services.installation import Installation
from tests.services.processes import Postgres, Redis

pytest_plugins = ["tests.cast", "tests.repeatable"]

PASSWORD = "right-bower-1907"

# `make test-postgres` leaves these out, because other tests make their queries there.
SQLITE_ONLY = [
    "tests/browser/*",
    "tests/scoring/pad/*",
    "tests/scoring/views/*",
    "tests/leagues/clubs/test_house_rules_views.py::*",
    "tests/leagues/knockouts/views/test_bracket.py::*",
    "tests/leagues/public/test_hall.py::*",
    "tests/leagues/ratings/test_*views.py::*",
    "tests/leagues/seasons/test_machine.py::*",
    "tests/leagues/standings/test_views.py::*",
    "tests/leagues/test_every_template.py::*",
    "tests/test_every_form.py::*",
    "tests/test_outsiders.py::test_nobody_changes_*",
    "tests/test_outsiders.py::test_a_private_club_*",
    "*::test_*_queries*",  # Counting them.
    "*::test_*_stay*_text*",  # Escaping.
]

# At the usual threshold, a tenth of the tests' work is looking for garbage.
gc.set_threshold(100_000)

# Python keeps frames in blocks of 16 KB, and maps and unmaps one whenever a call crosses a block's
# end. Under pytest's deep stack that is a tenth of the work. One large frame makes one large block.
_run_a_phase = pytest.CallInfo.from_call.__func__
_run_a_phase.__code__ = _run_a_phase.__code__.replace(co_stacksize=2**16)

hypothesis_settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
hypothesis_settings.load_profile("seeded")


def pytest_itemcollected(item):
    if item.get_closest_marker("soak"):
        item.add_marker("drill")
    # For `make test-postgres`. Django refuses every other test the database.
    if (
        {"db", "transactional_db"} & set(item.fixturenames)
        or item.get_closest_marker("django_db")
        or issubclass(item.cls or object, TransactionTestCase)
    ):
        item.add_marker("database")
    if any(fnmatchcase(item.nodeid, pattern) for pattern in SQLITE_ONLY):
        item.add_marker("sqlite_only")


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: not item.get_closest_marker("starts_first"))


def pytest_collection_finish():
    """Modules and tests stay until the end, so the collector need not walk them again."""
    gc.collect()
    gc.freeze()


@pytest.fixture(autouse=True)
def _empty_caches():
    for cache in caches.all():
        cache.clear()


@pytest.fixture
def make_user(db, django_user_model):
    """`make_user("Ann")` is ann@example.org, with the password `PASSWORD`."""

    def make(name):
        return django_user_model.objects.create_user(f"{name}@example.org", PASSWORD, name)

    return make


@pytest.fixture
def api():
    """An API client with no credentials."""
    return APIClient()


@pytest.fixture
def api_as(db):
    """`api_as(user)` is an API client that sends a real token of that user's."""
    return lambda user: APIClient(HTTP_AUTHORIZATION=f"Bearer {issue_token(user, 'tests')}")


@pytest.fixture
def installation(tmp_path):
    """Pitchleague with no settings, for running real commands: `installation.run("demo")`."""
    return Installation(tmp_path / "data")


@pytest.fixture(scope="session")
def postgres():
    """A real PostgreSQL. `postgres.create_database()` is a DATABASE_URL."""
    with Postgres(durable=False) as server:
        yield server


@pytest.fixture
def redis():
    with Redis() as server:
        yield server
