"""Keeps the games of matches that are taken out of the draw.

A game is made only when someone opens it, so even a blank one may have hands waiting on a phone
with no signal. Set aside under another match, it takes them as late hands for the organiser.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

from django.db.models import QuerySet

from leagues.models import Match, MatchGame, MatchSide, Seat, Stage
from leagues.problems import Problem
from scoring.models import Game


@contextmanager
def games_set_aside(stage: Stage, doomed: QuerySet[Match]) -> Iterator[None]:
    """For a block that deletes these matches, and perhaps draws others. Use it while `changing`.

    If the stage is left with no match at all, the games go too, and phones keep their hands.
    """
    links = list(MatchGame.objects.filter(match__in=doomed).select_related("match__round"))
    if not links:
        yield
        return
    seats = list(Seat.objects.filter(link__match__in=doomed))
    meetings, newest = _meetings(doomed), stage.matches.latest("pk").pk
    yield
    left = stage.matches.exclude(sides__state=MatchSide.State.BYE)
    if not left.exists():
        _delete_games(links)
        return
    drawn = _meetings(left.filter(pk__gt=newest))
    heirs = {
        old: new
        for entries, matches in meetings.items()
        for old, new in zip(matches, drawn.get(entries, ()), strict=False)
    }
    for link in links:
        old = link.match
        # A phone that came in by the match's link is known by that key.
        if heir := heirs.get(old.pk):
            left.filter(pk=heir).update(key=old.key)
        else:
            Game.objects.filter(pk=link.game_id, scorers__key=old.key).update(key=old.key)
        link.match_id = heir or _nearest(left, old).pk
        link.detached, link.counted = True, False
    MatchGame.objects.bulk_create(links)
    Seat.objects.bulk_create(seats)


def _meetings(matches: QuerySet[Match]) -> dict[frozenset[int], list[int]]:
    """The ids of the matches, in order, of each set of entries that meet."""
    entries, meetings = defaultdict(set), defaultdict(list)
    sides = MatchSide.objects.filter(match__in=matches).exclude(entries=None)
    for match, entry in sides.order_by("match__number").values_list("match", "entries"):
        entries[match].add(entry)
    for match, together in entries.items():
        meetings[frozenset(together)].append(match)
    return meetings


def _nearest(left: QuerySet[Match], old: Match) -> Match:
    """The match that took its table, or else one of the same round, or else the last."""
    in_its_round = left.filter(round__number=old.round.number) if old.round else left.none()
    at_its_table = in_its_round.filter(table=old.table_id)
    return at_its_table.last() or in_its_round.last() or left.latest("number")


def _delete_games(links: list[MatchGame]) -> None:
    games = Game.objects.filter(pk__in=[link.game_id for link in links])
    if games.filter(held__gt=0).exists():
        raise Problem("A phone has sent late hands. Review them first, under Needs attention.")
    games.delete()
