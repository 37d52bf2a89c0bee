"""Keeps the games of matches that are taken out of the draw.

A game is made only when someone opens it, so even a blank one may have hands waiting on a phone
with no signal. Set aside, it takes them as late hands for the organiser.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

from django.db.models import QuerySet

from leagues.matches.queries import list_matches
from leagues.models import Match, MatchGame, MatchSide, Stage
from scoring.models import Game


@contextmanager
def games_set_aside(stage: Stage, doomed: QuerySet[Match]) -> Iterator[None]:
    """For a block that deletes these matches, and may draw others. Use in `competition_write`.

    Where the same sides meet again, the new match takes over the old one's link and its games.
    """
    links = MatchGame.objects.filter(match__in=doomed)
    games = list(links.values_list("game", "match", "match__key"))
    if not games:
        yield
        return
    links.update(detached=True, counted=False)
    meetings, newest = _meetings(doomed), stage.matches.latest("pk").pk
    yield
    drawn = _meetings(stage.matches.filter(pk__gt=newest).exclude(sides__state=MatchSide.State.BYE))
    heirs = {
        old: new
        for entries, matches in meetings.items()
        for old, new in zip(matches, drawn.get(entries, ()), strict=False)
    }
    for game, match, key in games:
        # A phone that came in by the match's link is known by that key.
        if heir := heirs.get(match):
            stage.matches.filter(pk=heir).update(key=key)
            MatchGame.objects.filter(game=game).update(match=heir)
        else:
            Game.objects.filter(pk=game, scorers__key=key).update(key=key)


def _meetings(matches: QuerySet[Match]) -> dict[frozenset[int], list[int]]:
    """The ids of the matches, in order, of each set of entries that meet."""
    meetings = defaultdict(list)
    for match in sorted(list_matches(matches, with_games=False), key=lambda match: match.number):
        if match.entries:
            meetings[frozenset(match.entry_ids)].append(match.id)
    return meetings
