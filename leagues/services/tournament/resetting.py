"""Resetting later matches of a bracket, once the director has agreed to lose their results."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from django.db.models import QuerySet

from leagues.models import Competition, Match
from leagues.services.changes import changing
from leagues.services.match.results import reset_match
from scoring.actors import Actor


def matches_of(competition: Competition, ids: Collection[int]) -> QuerySet[Match]:
    return Match.objects.filter(stage__competition=competition, pk__in=ids)


@contextmanager
def resetting(competition: Competition, ids: Collection[int], *, by: Actor) -> Iterator[None]:
    """Around a change that raised `NeedsReset` for these matches. Both happen, or neither."""
    with changing(competition):
        # The latest first, so that no reset pulls a result from under another.
        for match in matches_of(competition, ids).order_by("-number"):
            reset_match(match, by=by)
        yield
