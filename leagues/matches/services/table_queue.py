"""Gives out and takes back the tables of a competition whose matches queue for them.

`call_to_tables` runs at the end of every write, so no other service gives or frees such a table.
"""

from collections.abc import Collection
from contextlib import suppress
from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from leagues.core.log import log
from leagues.core.writes import competition_write, mark_changed, save_fields
from leagues.formats.table_queue import first_tables
from leagues.limits import TABLES_IN_A_HALL
from leagues.matches.services.matches import UNDER_WAY
from leagues.matches.services.rounds import tables_up_to
from leagues.matches.table_queue import TableQueue, load_queue
from leagues.models import Competition, Match, MatchGame, Round, Stage
from leagues.models.stages import formats_with
from pitchleague.plumbing.gone import Gone
from scoring.actors import Actor
from scoring.engine import Refusal
from scoring.engine.wording import listed


def set_table_count(
    competition: Competition, count: int, *, out_of_use: Collection[int] | None = None, by: Actor
) -> None:
    """A match at a table above the `count` finishes there, as does one begun at one `out_of_use`.

    With None, the same tables stay out of use.
    """
    if not 1 <= count <= TABLES_IN_A_HALL:
        raise Refusal(f"A hall has 1 to {TABLES_IN_A_HALL:,} tables, not {count}.")
    with competition_write(competition, reload=competition):
        if (before := competition.table_count) != count:
            save_fields(competition, table_count=count)
            tables_up_to(competition, count)
            was = str(before or "")
            log(competition, by, "Set the number of tables.", before=was, after=str(count))
        _set_out_of_use(competition, count, out_of_use, by)


def _set_out_of_use(
    competition: Competition, count: int, numbers: Collection[int] | None, by: Actor
) -> None:
    before, hall = competition.tables_out_of_use, set(range(1, count + 1))
    given = set(before if numbers is None else numbers)
    if unknown := given.difference(hall, before):
        raise Refusal(f"There is no table {min(unknown)}. The last is table {count}.")
    after, width = sorted(given & hall), max(s.tables_per_match for s in competition.stages.all())
    if not first_tables(count, width, after):
        raise Refusal("That leaves no table for a match. To stop play, pause the tables.")
    if after != before:
        save_fields(competition, tables_out_of_use=after)
        was, now = (listed(map(str, each)) if each else "none" for each in (before, after))
        log(competition, by, "Set the tables that are out of use.", before=was, after=now)


def pause_tables(competition: Competition, *, paused: bool, by: Actor) -> None:
    """While paused, matches at tables play on and no new one is called."""
    with competition_write(competition, reload=competition):
        if paused != competition.tables_paused:
            save_fields(competition, tables_paused=paused)
            log(competition, by, f"{'Paused' if paused else 'Resumed'} calling matches to tables.")


def call_to_tables(competition: Competition) -> None:
    """Free the tables that are no longer needed, and fill them. Hold the competition's lock."""
    queue = load_queue(competition.pk)
    if queue.released:
        released = Match.objects.filter(pk__in=queue.released)
        released.update(table=None)
        released.exclude(status=Match.Status.FINISHED).update(called_at=None)
    if queue.calls:
        _seat(competition, queue)
    if queue.released or queue.calls:
        mark_changed(competition.pk)


def call_if_due(competition: Competition) -> None:
    """For a night that has come or gone with no write. It locks only if there is work to do."""
    queue = load_queue(competition.pk)
    if (queue.released or queue.calls) and not competition.archived:
        with suppress(Refusal), competition_write(competition):
            pass  # The end of the write calls the matches.


def call_where_due() -> None:
    """For the sweep. Whatever its time zone, a club's night is within two days of today's date."""
    today, margin = timezone.now().date(), timedelta(days=2)
    near = Q(status__in=UNDER_WAY, night__date__range=(today - margin, today + margin))
    queues = Q(stage__format__in=formats_with("is_bracket")) | Q(
        stage__competition__table_count__isnull=False
    )
    matches = Match.objects.filter(near, queues, stage__status=Stage.Status.RUNNING)
    for competition in Competition.objects.filter(pk__in=matches.values("stage__competition")):
        with suppress(Gone):
            call_if_due(competition)


def _seat(competition: Competition, queue: TableQueue) -> None:
    calls, now = queue.calls, timezone.now()
    last = max(calls[match.id] + match.width - 1 for match in queue.matches if match.id in calls)
    tables = tables_up_to(competition, last)
    called = [Match(pk=pk, table=tables[first], called_at=now) for pk, first in calls.items()]
    Match.objects.bulk_update(called, ["table", "called_at"], batch_size=500)
    # A table's card opens only the matches of an open round.
    rounds = Round.objects.filter(matches__in=calls).exclude(status=Round.Status.OPEN)
    rounds.update(status=Round.Status.OPEN)
    # The desk may have opened a game while its match was still in the queue.
    for link in MatchGame.objects.filter(match__in=calls, detached=False, counted=False):
        assert link.match_id is not None
        save_fields(link, table=tables[calls[link.match_id] + link.board])
