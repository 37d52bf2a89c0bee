"""Resetting later matches of a bracket, once the director has agreed to lose their results."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager

from django.db.models import QuerySet

from leagues.core.writes import competition_write
from leagues.matches.seen import check_match
from leagues.matches.services.results import reset_match
from leagues.models import Competition, Match
from scoring.actors import Actor


def matches_of(competition: Competition, ids: Collection[int]) -> QuerySet[Match]:
    return Match.objects.filter(stage__competition=competition, pk__in=ids)


@contextmanager
def resetting(
    competition: Competition,
    ids: Collection[int],
    *,
    by: Actor,
    seen: Mapping[int, str] | None = None,
) -> Iterator[None]:
    """Around a change that raised `NeedsReset`. Both happen, or neither.

    `seen` has what the director was shown of each match to reset, by its id.
    """
    with competition_write(competition):
        # The latest first, so that no reset pulls a result from under another.
        matches = list(matches_of(competition, ids).order_by("-number"))
        for match in matches:
            check_match(match, (seen or {}).get(match.pk, ""))
        for match in matches:
            reset_match(match, by=by)
        yield
