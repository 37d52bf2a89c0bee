"""Where the people of a game play next. A table is no guide, since players move between tables."""

from dataclasses import dataclass

from django.db.models import Q, QuerySet
from django.db.models.functions import Coalesce

from leagues.matches.table_keys import UNFINISHED, Place
from leagues.models import Entry, Match, MatchGame


@dataclass(frozen=True)
class NextPlace:
    place: Place
    # Whether it is for everybody in the last game and nobody else.
    same_people: bool


def next_places(link: MatchGame, reachable: QuerySet[Match]) -> list[NextPlace]:
    """The next game of the same match or, once that is over, each player's next match.

    `reachable` is the matches that the phone's key can open.
    """
    match = link.match
    is_under_way = match and not link.detached and match.status in UNFINISHED
    if match and is_under_way and reachable.filter(pk=match.pk).exists():
        more = _has_another_game(match, link)
        return [NextPlace(Place(match, link.board), same_people=True)] if more else []

    people = _entries_in(link)
    theirs = Q(sides__entries__in=people, table__isnull=False)
    if match and link.detached:
        theirs |= Q(pk=match.pk)
    matches = (
        reachable.filter(theirs, status__in=UNFINISHED)
        .distinct()
        .select_related("stage", "round", "table")
        .prefetch_related("sides__entries")
        .order_by("stage", "number")
    )
    everybody = set(people) if matches else set()
    places, placed = [], set[Entry]()
    for found in matches:
        playing = {entry for side in found.sides.all() for entry in side.entries.all()}
        # Teams known only by name have no seats, so a set-aside game cannot say who they were.
        if not everybody or (playing & everybody) - placed:
            placed |= playing
            boards = range(found.stage.tables_per_match)
            same = playing == everybody and len(boards) == 1
            places += [NextPlace(Place(found, board), same) for board in boards]
    return places


def _entries_in(link: MatchGame) -> QuerySet[Entry]:
    entries = link.competition.entries
    if link.match_id and not link.detached:
        return entries.filter(sides__match=link.match_id)
    return entries.filter(
        roster__player__in=link.seats.values(who=Coalesce("substitute_for", "player"))
    )


def _has_another_game(match: Match, link: MatchGame) -> bool:
    if not link.game.finished:
        return False
    games = list(match.games.filter(detached=False).values_list("board", "game__finished"))
    here = [finished for board, finished in games if board == link.board]
    wanted = match.own_games or match.stage.games
    level = len(games) >= wanted * match.stage.tables_per_match and all(done for _, done in games)
    return not all(here) or len(here) < wanted or (level and link.board == 0)
