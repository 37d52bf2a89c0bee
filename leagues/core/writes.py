"""The locks that writes take, and the versions that tell readers of a change.

Locks are taken in one order: competitions by id, the club, a match, its night, a game, and last
the competition's row, which holds its versions. The locks of competitions and matches are
PostgreSQL's advisory locks. Unlike a row's, they can be shared without starving a writer who wants
one alone, and they leave the row free to be updated. On SQLite every transaction is alone.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from django.db import connection, transaction
from django.db.models import BigIntegerField, F, Model, OuterRef, QuerySet, Subquery, Sum
from django.db.models.functions import Coalesce

from leagues.core.background import queue_after_commit
from leagues.models import Club, Competition, MatchGame
from pitchleague.plumbing.compiled import CompiledQuery
from pitchleague.plumbing.gone import Gone, unless_gone
from scoring.engine import Refusal
from scoring.models import Game

BURST_SECONDS = 2
"""How long a recompute waits for the results that follow the one that asked for it."""

AFTER_WRITE: list[Callable[[Competition], None]] = []
"""Filled at start-up. Each runs under the lock, once all of a write's changes have been made."""

RESULTS_VERSION = F("results_version") + Coalesce(
    Subquery(
        Competition.objects.filter(club=OuterRef("pk"))
        .order_by()
        .values("club")
        .values(total=Sum("results_version"))
    ),
    0,
    output_field=BigIntegerField(),
)
"""For a query of clubs. It rises with every change that can move a rating or a statistic.

Each competition counts its own results, so that no table waits for the club's row.
"""

_VERSION = CompiledQuery(Competition.objects.order_by().values_list("version"), "pk")
_RESULTS_VERSION = CompiledQuery(Club.objects.order_by().values_list(RESULTS_VERSION), "pk")

# The id of the competition whose lock is shared by a `match_lock` that has not ended yet.
_shared = ContextVar[int | None]("shared", default=None)
# The ids of the competitions whose `competition_write` has not ended yet.
_being_written = ContextVar("being_written", default=frozenset[int]())


@contextmanager
def competition_write(
    competition: Competition, *, reload: Model | None = None, even_if_over: bool = False
) -> Iterator[None]:
    """One transaction in which nobody else writes to the competition, except hands in mid-game.

    Rows loaded before it began may be out of date, so `reload` one. A deleted one raises `Gone`.
    One that is marked as over refuses, unless the write is `even_if_over`.
    """
    with transaction.atomic(), unless_gone():
        _lock_competitions([competition.pk])
        if not mark_changed(competition.pk):
            raise Gone
        if not (even_if_over or competition.pk in _being_written.get()):
            check_not_over(competition)
        if reload:
            reload.refresh_from_db()
        token = _being_written.set(_being_written.get() | {competition.pk})
        try:
            yield
        finally:
            _being_written.reset(token)
        after_write(competition)


def check_not_over(competition: Competition) -> None:
    """For a write that does not go through `competition_write`. Hold the lock."""
    if Competition.objects.filter(pk=competition.pk, archived=True).exists():
        raise Refusal(
            f"{competition} is marked as over, so that cannot change. "
            "Untick “It is over” under Season › Settings first (Event › Settings in a tournament)."
        )


def after_write(competition: Competition) -> None:
    """For a write that takes the lock by itself. Inside `competition_write`, its end does this."""
    is_kept = competition.pk and not transaction.get_rollback()
    if is_kept and competition.pk not in _being_written.get():
        for step in AFTER_WRITE:
            step(competition)


@contextmanager
def club_write(club: Club, *, reload: Model | None = None) -> Iterator[None]:
    """The same for a change that can show in any of the club's competitions, such as a rename."""
    with transaction.atomic(), unless_gone():
        for competition_id in _lock_whole_club(club):
            mark_changed(competition_id)
        mark_results_changed(club.pk)
        # Or a hand in mid-game could be acknowledged after a safety copy, and then be deleted.
        in_play = Game.objects.filter(link__in=games_in_play().filter(competition__club=club))
        list(in_play.select_for_update(no_key=True).values_list("pk"))
        if reload:
            reload.refresh_from_db()
        yield


@contextmanager
def locked(scope: Club | Competition) -> Iterator[None]:
    """One transaction in which `scope` is reloaded, and all that is read through it stays true.

    It raises no version. With a competition, do not go on to lock another or the whole club.
    """
    with transaction.atomic():
        if isinstance(scope, Club):
            _lock_whole_club(scope)
        else:
            lock_competition(scope.pk)
        with unless_gone():
            scope.refresh_from_db()
        yield


@contextmanager
def match_lock(competition_id: int, match_id: int) -> Iterator[None]:
    """In a transaction, for a change to one match: other matches play on, and organisers wait.

    Do not go on to lock the competition: two tables that both did would deadlock.
    """
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            # The keys of matches are negative, to keep them apart from those of competitions.
            statement = "SELECT pg_advisory_xact_lock_shared(%s), pg_advisory_xact_lock(%s)"
            cursor.execute(statement, [competition_id, -match_id])
    token = _shared.set(competition_id)
    try:
        yield
    finally:
        _shared.reset(token)


def games_in_play() -> QuerySet[MatchGame]:
    """The only games that can take a line with no lock but their own. An index lists them."""
    return MatchGame.objects.filter(counted=False, detached=False)


def save_fields(row: Model, **values: object) -> None:
    """Set these fields, and save no others."""
    for name, value in values.items():
        setattr(row, name, value)
    row.save(update_fields=list(values))


def _lock_whole_club(club: Club) -> list[int]:
    """Returns the ids of its competitions."""
    ids = club.competitions.order_by("pk").values_list("pk", flat=True)
    _lock_competitions(before := list(ids.all()))
    lock_club(club)
    # Again, for a competition that was started during the wait.
    now = list(ids.all())
    _lock_competitions([pk for pk in now if pk not in before])
    return now


def _lock_competitions(ids: list[int]) -> None:
    if _shared.get() in ids:
        raise RuntimeError("A competition cannot be locked inside `match_lock`.")
    if ids and connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(id) FROM unnest(%s::bigint[]) id", [ids])


def lock_competition(competition_id: int) -> int | None:
    """Returns its version, or None if it was deleted during the wait."""
    _lock_competitions([competition_id])
    return version_of(competition_id)


def version_of(competition_id: int) -> int | None:
    return next((version for (version,) in _VERSION.tuples(competition_id)), None)


@unless_gone()
def lock_club(club: Club) -> None:
    Club.objects.select_for_update(no_key=True).values("pk").get(pk=club.pk)


def mark_changed(competition_id: int) -> bool:
    """False if the competition has been deleted."""
    found = _raise_counters(competition_id, "version", "live_version")
    # Results come in bursts, and a reader who cannot wait computes the table on the spot.
    queue_after_commit("leagues.tasks.refresh_standings", competition_id, wait=BURST_SECONDS)
    return found


def mark_result_changed(competition: Competition) -> None:
    """The same for a change to one of its results, which can also move a rating."""
    _raise_counters(competition.pk, "version", "live_version", "results_version")
    queue_after_commit("leagues.tasks.refresh_standings", competition.pk, wait=BURST_SECONDS)
    queue_after_commit("leagues.tasks.recompute_ratings", competition.club_id, wait=BURST_SECONDS)


def bump_live_version(competition_id: int) -> None:
    """For a change that shows on the live tables but cannot move the standings."""
    _raise_counters(competition_id, "live_version")


def mark_results_changed(club_id: int) -> None:
    """For an organiser's change that can move a rating or a statistic. It locks the club's row."""
    Club.objects.filter(pk=club_id).update(results_version=F("results_version") + 1)
    queue_after_commit("leagues.tasks.recompute_ratings", club_id, wait=BURST_SECONDS)


def keep_results_version(competition: Competition) -> None:
    """Before deleting a competition: the club takes over its count, so that the sum never falls."""
    own = Competition.objects.filter(pk=competition.pk).values("results_version")
    clubs = Club.objects.filter(competitions=competition)
    clubs.update(results_version=F("results_version") + Subquery(own))


def results_version(club_id: int) -> int:
    for (version,) in _RESULTS_VERSION.tuples(club_id):
        return int(version)
    raise Club.DoesNotExist


def _raise_counters(competition_id: int, *names: str) -> bool:
    raised = ", ".join(f"{name} = {name} + 1" for name in names)
    with connection.cursor() as cursor:
        statement = f'UPDATE "{Competition._meta.db_table}" SET {raised} WHERE id = %s'
        cursor.execute(statement, [competition_id])
        return bool(cursor.rowcount)
