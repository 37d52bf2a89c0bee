"""Which night and round the desk shows, who is here, and a draw before it is published."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from itertools import chain, combinations, repeat
from urllib.parse import urlencode

from django.db.models import Q, QuerySet
from pydantic import TypeAdapter

from leagues.competitions.queries import draws_of, first_untouched_round
from leagues.competitions.services.attendance import ticks, to_be_drawn
from leagues.competitions.services.stages import stages_in_play
from leagues.core.names import in_name_order
from leagues.core.tonight import tonights_date
from leagues.formats.draw import Draw, History, Side
from leagues.formats.progressive import Keep
from leagues.formats.table_queue import first_tables
from leagues.matches.table_keys import playing_tonight
from leagues.matches.table_queue import load_queue
from leagues.models import (
    Competition,
    Entry,
    Match,
    MatchGame,
    Round,
    Stage,
    StageEntry,
    Substitution,
)
from leagues.nights.services.draws import Proposal, can_draw, drawing_handler
from leagues.nights.services.options import options_of
from scoring.engine import Refusal
from scoring.engine.wording import listed
from scoring.polling import etag_for

DRAW_JSON = TypeAdapter(Draw)


@dataclass(frozen=True)
class Arrival:
    """`here` is None for someone who has been neither checked in nor marked away."""

    entry: Entry
    here: bool | None


@dataclass(frozen=True)
class Tonight:
    """Which night, and which of its rounds, the organiser is looking at."""

    stage: Stage
    day: date
    asked_round: int | None = None

    @property
    def competition(self) -> Competition:
        return self.stage.competition

    @cached_property
    def stages(self) -> list[Stage]:
        """`stage`, and any that runs beside it."""
        running = self.competition.stages.filter(status=Stage.Status.RUNNING)
        return [self.stage, *running.filter(number__gt=self.stage.number)]

    @property
    def by_rounds(self) -> bool:
        """Queued pool and bracket matches are called one by one, whatever their round."""
        return self.stage.handler.draws_rounds or not self.stage.handler.queues_for_tables

    @cached_property
    def rounds(self) -> list[Round]:
        if not self.by_rounds:
            return []
        return list(self.stage.rounds.filter(night__date=self.day))

    @cached_property
    def round(self) -> Round | None:
        """The one asked for, or else being played, or else next, or else last."""
        # Slips can finish a round that was never opened.
        unfinished = Match.objects.exclude(status=Match.Status.FINISHED)
        to_play = set(unfinished.filter(round__in=self.rounds).values_list("round", flat=True))
        to_come = (round_ for round_ in self.rounds if round_.status == Round.Status.SCHEDULED)
        choices = [
            *(round_ for round_ in self.rounds if round_.number == self.asked_round),
            *(round_ for round_ in self.rounds if round_.status == Round.Status.OPEN),
            *(round_ for round_ in to_come if round_.pk in to_play),
            *self.rounds[-1:],
        ]
        return choices[0] if choices else None

    @property
    def following(self) -> Round | None:
        shown = self.round.number if self.round else 0
        return next((round_ for round_ in self.rounds if round_.number > shown), None)

    @property
    def matches(self) -> QuerySet[Match]:
        """The round's, with any that are played tonight outside tonight's rounds."""
        if not self.by_rounds:
            queued = [match.id for match in load_queue(self.competition.pk).matches]
            return Match.objects.filter(pk__in=queued).select_related("stage__competition")
        extra = Q(night__date=self.day) & ~Q(round__in=self.rounds)
        return self.stage.matches.filter(extra | Q(round=self.round) if self.round else extra)

    @cached_property
    def arrivals(self) -> list[Arrival]:
        ticked = ticks(self.competition, self.day)
        places = StageEntry.objects.filter(stage__in=self.stages)
        withdrawn = places.exclude(withdrawn_from=None).values("entry")
        entries = self.competition.entries.filter(pk__in=places.values("entry"))
        entries = entries.exclude(pk__in=withdrawn)
        found = (Arrival(entry, ticked.get(entry.pk)) for entry in entries)
        return in_name_order(found, lambda arrival: arrival.entry.name)

    @property
    def arrivals_etag(self) -> str:
        """Lets a screen tell when another organiser has changed the check-in list."""
        return etag_for("arrivals", [(a.entry.number, a.entry.name, a.here) for a in self.arrivals])

    @property
    def substitutions(self) -> QuerySet[Substitution]:
        tonights = Q(night__competition=self.competition, night__date=self.day)
        return Substitution.objects.filter(tonights).select_related("player", "absent")

    @property
    def query(self) -> str:
        """The query string that keeps a link or a form on this night."""
        return f"?night={self.day}"

    def url(self, name: str = "manage", **query: object) -> str:
        return f"{self.competition.url(name)}?{urlencode({'night': self.day, **query})}"


def usual_night(stage: Stage) -> date:
    """Today or, where a schedule has nothing today, its night in progress, its next or its last."""
    today, days = tonights_date(stage.competition.club), nights_of(stage)
    yesterday = today - timedelta(days=1)
    if stage.handler.queues_for_tables and today not in days:
        unfinished = playing_tonight(stage.competition).exclude(status=Match.Status.FINISHED)
        carried_over = unfinished.order_by("night__date", "pk").values_list(
            "night__date", flat=True
        )
        return carried_over.first() or next((day for day in days if day > today), today)
    if not stage.handler.has_schedule or today in days or not days:
        return today
    playing = stage.matches.filter(round__status=Round.Status.OPEN, night__date__gte=yesterday)
    under_way = playing.order_by("night__date", "pk").values_list("round__night__date", flat=True)
    return under_way.first() or next((day for day in days if day > today), days[-1])


def nights_of(stage: Stage) -> list[date]:
    matches = Match.objects.filter(stage__in=stages_in_play(stage))
    return sorted(matches.order_by().values_list("night__date", flat=True).distinct())


@dataclass(frozen=True)
class StaleDraw:
    """Rounds from `number` on, not begun, that were drawn for other people than are here."""

    number: int
    came: list[Entry]
    went: list[Entry]


def stale_draw(tonight: Tonight) -> StaleDraw | None:
    stage = tonight.stage
    if not can_draw(stage):
        return None
    number = first_untouched_round(stage)
    waiting = draws_of(stage.rounds.filter(number__gte=number, night__date=tonight.day))
    here = set(to_be_drawn(stage, tonight.day))
    came = {entry for draw in waiting for entry in here.difference(draw.entrants)}
    went = {entry for draw in waiting for entry in draw.entrants} - here
    if not (came or went):
        return None
    entries = list(tonight.competition.entries.filter(pk__in=came | went))
    return StaleDraw(number, *([e for e in entries if e.pk in group] for group in (came, went)))


def pads_at_risk(stage: Stage, number: int) -> str:
    """A warning if a pad is open in the rounds from `number` on, which are to be replaced."""
    links = MatchGame.objects.filter(match__stage=stage, detached=False).exclude(table=None)
    at_risk = links.filter(match__round__number__gte=number)
    tables = sorted(set(at_risk.values_list("table__number", flat=True)))
    if not tables:
        return ""
    return (
        f"A score pad is open at {'tables' if tables[1:] else 'table'} {listed(tables)}. "
        "With no signal it may hold hands that would no longer count, so ask there first."
    )


@dataclass(frozen=True)
class Preview:
    """A proposed round with names on it, and what to know before publishing it."""

    proposal: Proposal
    tables: dict[int, list[list[Entry]]]  # The sides, by table number.
    out: list[Entry]
    warnings: list[str]
    last_round: int
    called_to: list[int]  # The table of each. With a queue, those drawn past its end wait for one.

    @property
    def seating(self) -> list[tuple[int | None, list[list[Entry]]]]:
        return list(zip(chain(self.called_to, repeat(None)), self.tables.values(), strict=False))

    @property
    def query(self) -> str:
        return f"?night={self.proposal.day}{'&redraw' if self.proposal.redraw else ''}"

    @property
    def draw_json(self) -> str:
        return DRAW_JSON.dump_json(self.proposal.draw).decode()


def preview_of(stage: Stage, proposal: Proposal) -> Preview:
    draw = proposal.draw
    entries = stage.competition.entries.in_bulk()
    if not entries.keys() >= set(draw.entrants):
        raise Refusal("Someone in that draw is no longer on the list. Draw the round again.")

    def named(side: Side) -> list[Entry]:
        return sorted((entries[entry] for entry in side), key=lambda entry: entry.number)

    stride = stage.tables_per_match
    tables = {at * stride + 1: list(map(named, table)) for at, table in enumerate(draw.tables)}
    warnings = [*_repeats(stage, proposal, entries), *_broken_pins(stage, tables)]
    if proposal.redraw and (pads := pads_at_risk(stage, proposal.number)):
        warnings.insert(0, pads)
    left = drawing_handler(stage).rounds_left(proposal.day, proposal.number)
    count = stage.competition.table_count if stage.handler.queues_for_tables else None
    out_of_use = stage.competition.tables_out_of_use
    called_to = first_tables(count, stride, out_of_use) if count else list(tables)
    last_round = proposal.number + left - 1
    return Preview(proposal, tables, named(draw.out), warnings, last_round, called_to)


def _repeats(stage: Stage, proposal: Proposal, entries: dict[int, Entry]) -> Iterator[str]:
    earlier = stage.rounds.filter(number__lt=proposal.number)
    whole_entries = stage.handler.fixed_opponents
    earlier = earlier if whole_entries else earlier.filter(night__date=proposal.day)
    history = History(draws_of(earlier))
    met: dict[int, Counter[int]] = history.opponents if whole_entries else history.partners
    keep = options_of(stage).keep_pairs
    for table in () if keep == Keep.EVERYONE else proposal.draw.tables[keep == Keep.HEAD_TABLE :]:
        groups = [sum(table, ())] if whole_entries else table
        for one, other in (pair for group in groups for pair in combinations(group, 2)):
            if met[one][other]:
                have = "met" if whole_entries else "been partners tonight"
                yield f"{entries[one]} and {entries[other]} have already {have}."
    for entry in proposal.draw.out:
        if any(history.out[entry] > history.out[other] for other in proposal.draw.seated):
            yield f"{entries[entry]} would sit out again before everyone has had a turn."


def _broken_pins(stage: Stage, tables: dict[int, list[list[Entry]]]) -> Iterator[str]:
    for number, sides in tables.items():
        numbers = range(number, number + stage.tables_per_match)
        for entry in (entry for side in sides for entry in side):
            if entry.pinned_table and entry.pinned_table not in numbers:
                yield f"{entry} is not at their own table, number {entry.pinned_table}."
