"""Gives a test the same day and the same luck on every run. Programs that it starts get neither."""

from datetime import UTC, datetime
from random import Random
from types import SimpleNamespace

import pytest
from django.utils import timezone

NOON = datetime(2026, 6, 10, 12, tzinfo=UTC)


@pytest.fixture(autouse=True)
def _clock(monkeypatch):
    """It runs on from `NOON`, so that no test meets midnight or outlives a date that it names."""
    behind = datetime.now(UTC) - NOON
    monkeypatch.setattr(timezone, "now", lambda: datetime.now(UTC) - behind)
    for_the_now_tag = SimpleNamespace(now=lambda tz: timezone.now().astimezone(tz))
    monkeypatch.setattr("django.template.defaulttags.datetime", for_the_now_tag)
    # Stopped, because a rate limit's count starts again whenever the clock enters a new period.
    monkeypatch.setattr("pitchleague.plumbing.throttles.time", SimpleNamespace(time=NOON.timestamp))


@pytest.fixture(autouse=True)
def _luck(monkeypatch, request):
    """Seeds `secrets` and `SystemRandom`: draws, and keys that could spell a name by chance."""
    monkeypatch.setattr("random._urandom", Random(request.node.nodeid).randbytes)
