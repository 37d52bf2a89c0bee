"""Reads a competition's table queue: who is at a table, who waits, and who must give one up."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date, datetime
from functools import cached_property
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet

from leagues.core.tonight import tonights_date
from leagues.formats.table_queue import QueuedMatch, call_matches, is_usable, kept_busy
from leagues.matches.away import short_handed
from leagues.matches.queries import ListedMatch
from leagues.matches.services.lineups import PAIR
from leagues.matches.services.matches import UNDER_WAY
from leagues.models import (
    CheckIn,
    Competition,
    Match,
    MatchSide,
    RosterPlace,
    Round,
    Stage,
    Substitution,
)
from leagues.models.stages import formats_with
from pitchleague.plumbing.compiled import CompiledQuery
from scoring.engine.wording import listed


@dataclass(frozen=True)
class TableQueue:
    """Ids are those of matches and entries."""

    matches: list[QueuedMatch] = field(default_factory=list)
    """Those at tables, then those that wait for one tonight, most urgent first."""
    released: list[int] = field(default_factory=list)
    """Those stored with a table that they no longer hold."""
    tables: int | None = None
    out_of_use: frozenset[int] = frozenset()
    pins: dict[int, int] = field(default_factory=dict)
    away: frozenset[int] = frozenset()
    paused: bool = False
    called_at: dict[int, datetime | None] = field(default_factory=dict)
    sharing: dict[int, set[int]] = field(default_factory=dict)
    """For an entry, the others that one of its players also plays for, as a substitute."""

    @cached_property
    def calls(self) -> dict[int, int]:
        """The table of each match that should be called now."""
        if self.paused:
            return {}
        return call_matches(
            self.matches, self.tables, self.pins, self.away, self.sharing, self.out_of_use
        )

    def held_up_by(self, match: ListedMatch) -> list[str]:
        """Who keeps a waiting match from being called, as in "Ann & Cal is at table 3"."""
        return [f"{e.name} {self._busy[e.id]}" for e in match.entries if e.id in self._busy]

    def pinned_table(self, match: ListedMatch) -> int | None:
        return next((self.pins[entry] for entry in match.entry_ids if entry in self.pins), None)

    @cached_property
    def _busy(self) -> dict[int, str]:
        at = {
            entry: f"at table{'s' * (match.width > 1)} {listed(match.tables_from(match.table))}"
            for match in self.matches
            if match.table
            for entry in match.entrants
        }
        lent = {other: f"has a player {at[e]}" for e in at for other in self.sharing.get(e, ())}
        seated = {entry: f"is {where}" for entry, where in at.items()}
        return lent | seated | dict.fromkeys(self.away, "is away")


class _Row(NamedTuple):
    id: int
    stage_id: int
    number: int
    status: str
    confirmation: str
    table: int | None
    called_at: datetime | None
    night: date
    night_finished: bool
    round: int | None
    round_status: str | None
    round_night: date | None
    opened_on: date | None
    entrants: tuple[int, ...]
    """Empty unless every side is present."""


_COLUMNS = (
    *("id", "stage", "number", "status", "confirmation", "table__number", "called_at"),
    *("night__date", "night__finished"),
    *("round__number", "round__status", "round__night__date", "round__opened_on"),
)


def needs_table_count(stage: Stage) -> bool:
    """Whether the pages must ask how many tables there are before this stage begins."""
    handler = stage.handler
    could_queue = handler.can_queue and (handler.deals_pools() or not handler.has_schedule)
    return (
        could_queue and stage.status == Stage.Status.PLANNED and not stage.competition.table_count
    )


@CompiledQuery
def _begun_stages(competition_id: int) -> QuerySet[Stage]:
    stages = Stage.objects.filter(competition=competition_id, format__in=formats_with("can_queue"))
    begun = stages.exclude(status=Stage.Status.PLANNED).filter(competition__archived=False)
    return begun.select_related("competition__club")


def load_queue(competition_id: int) -> TableQueue:
    """In a few queries however large it is, or one where nothing queues."""
    begun = _begun_stages.all(competition_id)
    stages = {stage.pk: stage for stage in begun if stage.handler.queues_for_tables}
    if not stages:
        return TableQueue()
    competition = next(iter(stages.values())).competition
    tonight = tonights_date(competition.club)
    rows = sorted(_rows(stages), key=lambda row: _urgency(row, stages[row.stage_id]))
    due = [row for row in rows if _needs_a_table(row, stages[row.stage_id], tonight)]
    away, sharing = _away(competition, due), _sharing(competition, due, stages)

    out_of_use = frozenset(competition.tables_out_of_use)
    width = max(stage.tables_per_match for stage in stages.values())

    seated: dict[int, QueuedMatch] = {}
    taken, busy = set[int](), set[int]()
    for row in due:
        stage = stages[row.stage_id]
        if not (row.table and _was_called(row, stage)):
            continue
        match = QueuedMatch(row.id, row.entrants, stage.tables_per_match, row.table)
        clashes = taken.intersection(match.tables_from(row.table)) or busy & set(row.entrants)
        cannot_begin = away.intersection(row.entrants) or not is_usable(
            row.table, width, out_of_use
        )
        if not (clashes or (cannot_begin and row.status == Match.Status.READY)):
            seated[row.id] = match
            taken.update(match.tables_from(row.table))
            busy.update(kept_busy(row.entrants, sharing))
    waiting = [
        QueuedMatch(row.id, row.entrants, stages[row.stage_id].tables_per_match)
        for row in due
        if row.id not in seated and row.status in UNDER_WAY
    ]
    pinned = competition.entries.values_list("pk", "pinned_table").exclude(pinned_table=None)
    return TableQueue(
        matches=[*seated.values(), *waiting],
        released=[
            row.id
            for row in rows
            if row.table and row.id not in seated and not _is_history(row, stages[row.stage_id])
        ],
        tables=competition.table_count,
        out_of_use=out_of_use,
        pins={entry: at for entry, at in pinned if at and is_usable(at, width, out_of_use)},
        away=away,
        paused=competition.tables_paused,
        called_at={row.id: row.called_at for row in due if row.id in seated},
        sharing=sharing,
    )


def _rows(stages: dict[int, Stage]) -> Iterator[_Row]:
    sides = MatchSide.objects.filter(
        Q(match__status__in=UNDER_WAY) | Q(match__table__isnull=False), match__stage__in=stages
    ).order_by("match", "position")
    found = sides.values_list(*(f"match__{column}" for column in _COLUMNS), "state", "entries")
    for columns, group in groupby(found, itemgetter(slice(len(_COLUMNS)))):
        own = list(group)
        contested = all(side[-2] == MatchSide.State.PRESENT for side in own)
        yield _Row._make((*columns, tuple(side[-1] for side in own) if contested else ()))


def _urgency(row: _Row, stage: Stage) -> tuple[bool, int, int, int]:
    """A scheduled match keeps its number when it moves to another round."""
    round_ = (row.round or 0) if stage.handler.has_schedule else 0
    return row.status == Match.Status.READY, stage.number, round_, row.number


def _needs_a_table(row: _Row, stage: Stage, tonight: date) -> bool:
    """Whether it is to be played tonight, or has been and still waits for the losers' answer."""
    if stage.status != Stage.Status.RUNNING or not row.entrants:
        return False
    on_its_own_night = row.night == row.round_night
    if on_its_own_night and row.round_status == Round.Status.CLOSED:
        return False
    # Finishing a night closes its rounds, so an open one was started afterwards.
    if row.night_finished and row.round_status != Round.Status.OPEN:
        return False
    carried_over = on_its_own_night and row.night < tonight and row.opened_on == tonight
    if row.night != tonight and not carried_over:
        return False
    if row.status == Match.Status.FINISHED:
        return stage.asks_confirmation and row.confirmation != Match.Confirmation.CONFIRMED
    return True


def _was_called(row: _Row, stage: Stage) -> bool:
    """Otherwise its table is from a draw that was made before the stage queued."""
    return bool(row.called_at) or stage.handler.is_bracket or row.status == Match.Status.PLAYING


def _is_history(row: _Row, stage: Stage) -> bool:
    """A drawn table stays on a match that is over, as a record of where it was played."""
    is_over = row.status == Match.Status.FINISHED or stage.status == Stage.Status.FINISHED
    return is_over and not _was_called(row, stage)


def _away(competition: Competition, due: list[_Row]) -> frozenset[int]:
    """Those marked away on their match's night, with no substitute."""
    covered = Substitution.objects.filter(
        night=OuterRef("night"), absent__roster_places__entry=OuterRef("entry")
    )
    marks = CheckIn.objects.filter(~Exists(covered), night__competition=competition, here=False)
    wanted = {(row.night, entry) for row in due for entry in row.entrants}
    nights = {night for night, _ in wanted}
    marked = marks.filter(night__date__in=nights).values_list("night__date", "entry")
    return frozenset(entry for _, entry in wanted & short_handed(competition, nights).union(marked))


def _sharing(
    competition: Competition, due: list[_Row], stages: dict[int, Stage]
) -> dict[int, set[int]]:
    """The entries that have a player in common, once their nights' substitutes have sat down."""
    of_entry = {entry: row for row in due for entry in row.entrants}
    substitutions = Substitution.objects.filter(
        night__competition=competition, night__date__in={row.night for row in due}
    )
    columns = ("night__date", "absent", "player")
    sits_in = {(night, absent): pk for night, absent, pk in substitutions.values_list(*columns)}
    if not sits_in:
        return {}
    rosters = defaultdict(list)
    places = RosterPlace.objects.filter(entry__competition=competition)
    for entry, player in places.values_list("entry", "player"):
        rosters[entry].append(player)
    in_teams = competition.entry_kind == Competition.EntryKind.TEAM
    plays_for = defaultdict(set)
    for entry, row in of_entry.items():
        # The rest of a team is on the bench, and free to sit in elsewhere.
        seats = PAIR * stages[row.stage_id].tables_per_match if in_teams else None
        for player in rosters[entry][:seats]:
            plays_for[sits_in.get((row.night, player), player)].add(entry)
    sharing: dict[int, set[int]] = defaultdict(set)
    for entries in plays_for.values():
        for entry in entries:
            sharing[entry] |= entries - {entry}
    return {entry: others for entry, others in sharing.items() if others}
