"""Gives a test the same day and the same luck on every run. Programs that it starts get neither."""

from datetime import UTC, datetime, time
from random import Random
from types import SimpleNamespace

import pytest
from hypothesis.internal.conjecture import providers

NOON = datetime(2026, 6, 10, 12, tzinfo=UTC)


class SlowDatetime:
    """What Django asks of the `datetime` class, with a clock that is `behind`."""

    def __init__(self, behind):
        self.behind = behind

    def now(self, tz=None):
        return (datetime.now(UTC) - self.behind).astimezone(tz)

    def __instancecheck__(self, value):
        return isinstance(value, datetime)


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    """It runs on from `NOON`, so that no test meets midnight or outlives a date that it names."""
    clock = SlowDatetime(datetime.now(UTC) - NOON)
    # Replacing `timezone.now` would miss fields' defaults, and whatever has imported it by name.
    for module in ("django.utils.timezone", "django.template.defaulttags"):
        monkeypatch.setattr(f"{module}.datetime", clock)
    # Stopped, because a rate limit's count starts again whenever the clock enters a new period.
    monkeypatch.setattr("pitchleague.plumbing.throttles.time", SimpleNamespace(time=NOON.timestamp))
    return clock


@pytest.fixture
def set_day(clock):
    """`set_day(day)` puts the clock at noon UTC on that day, or at another `hour`."""

    def set_to(day, hour=12):
        clock.behind = datetime.now(UTC) - datetime.combine(day, time(hour), UTC)

    return set_to


@pytest.fixture(autouse=True)
def _luck(monkeypatch, request):
    """Seeds `secrets` and `SystemRandom`: draws, and keys that could spell a name by chance."""
    monkeypatch.setattr("random._urandom", Random(request.node.nodeid).randbytes)


@pytest.fixture(autouse=True, scope="session")
def _examples():
    """Hypothesis also draws constants from whichever modules the tests before it have loaded."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(providers, "_get_local_constants", providers.Constants)
        yield
