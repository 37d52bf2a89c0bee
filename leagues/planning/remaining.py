"""Reads what a tournament still has to play on one day, and how fast its room is playing."""

import datetime as dt
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from leagues.competitions.services.attendance import active_entries, ticks, to_be_drawn
from leagues.core.day import Day, day_of, planned_date, pools_for, start_of, time_limit_of
from leagues.core.tonight import tonights_date
from leagues.formats.deciding import Decide
from leagues.formats.durations import (
    CHANGEOVER_MINUTES,
    MatchTiming,
    hands_in_a_game,
    minutes_a_hand,
)
from leagues.formats.elimination import PlannedMatch, Spot
from leagues.formats.pace import Pace, TimedMatch, room_pace
from leagues.formats.programme import CONFIRMING_MINUTES, Job, Programme
from leagues.formats.table_queue import first_tables
from leagues.knockouts.qualifying import usual_places
from leagues.knockouts.queries import BracketState, load_bracket, plan_for, settings_of
from leagues.matches.table_queue import TableQueue, load_queue
from leagues.models import Competition, Match, Stage
from scoring.engine import Rules, resolve_rules
from scoring.models import Hand

# The pace is taken from the latest lines, which are the whole day unless the field is very large.
_MOST_LINES = 5_000


@dataclass(frozen=True)
class Shortcut:
    """A change to the rest of the day, to see what it would save. The default changes nothing."""

    single_games: bool = False
    no_consolation: bool = False
    half_go_through: bool = False
    one_round_fewer: bool = False
    time_limit: int | None = None
    target: int | None = None


class _MatchRow(NamedTuple):
    id: int
    stage_id: int
    number: int
    status: str
    night: dt.date
    called_at: dt.datetime | None
    own_games: int | None


class _Line(NamedTuple):
    at: dt.datetime
    game: object
    typed: bool


def expected_field(stage: Stage) -> int:
    """Those who would be drawn now. While under half are ticked in, all who are not marked away."""
    today = tonights_date(stage.competition.club)
    ticked = ticks(stage.competition, today)
    coming = sum(ticked.get(entry, True) for entry in active_entries(stage))
    here = len(to_be_drawn(stage, today))
    return here if 2 * here >= coming else coming


class Remaining:
    """Everything is read once, in a number of queries that does not grow with the field."""

    def __init__(self, competition: Competition, now: dt.datetime) -> None:
        self.competition, self.now = competition, now
        self.stages = list(competition.stages.all())
        self.today = tonights_date(competition.club)
        self.day: Day | None = day_of(self.stages[0])
        self._timings: dict[tuple[Any, ...], MatchTiming] = {}

    @cached_property
    def knockout(self) -> Stage | None:
        main = (s for s in self.stages if s.handler.is_bracket and not s.handler.is_consolation)
        return next(main, None)

    @cached_property
    def opening(self) -> Stage | None:
        """The pools or Swiss rounds, while they are not over and their matches queue for tables."""
        first = self.stages[0]
        is_open = first.status != Stage.Status.FINISHED and not first.handler.is_bracket
        return first if is_open and first.handler.queues_for_tables else None

    @property
    def has_begun(self) -> bool:
        return self.stages[0].status != Stage.Status.PLANNED

    @property
    def is_under_way(self) -> bool:
        """Play can begin ahead of the time that was announced."""
        return self.date == self.today and bool(self._lines)

    @cached_property
    def queue(self) -> TableQueue:
        return load_queue(self.competition.pk)

    @cached_property
    def date(self) -> dt.date | None:
        """The day that is forecast. None if play stopped on an earlier one."""
        if not self.has_begun:
            return planned_date(self.stages[0]) or self.today
        nights = {row.night for row in self._rows if row.status != Match.Status.FINISHED}
        if self.queue.matches or not nights:
            return self.today
        return min((night for night in nights if night >= self.today), default=None)

    @cached_property
    def start(self) -> dt.datetime | None:
        return start_of(self.competition, self.date) if self.date else None

    @property
    def at_once(self) -> int | None:
        count, out_of_use = self.competition.table_count, self.competition.tables_out_of_use
        return count and len(first_tables(count, self.stages[0].tables_per_match, out_of_use))

    @cached_property
    def entrants(self) -> int:
        first = self.stages[0]
        if self.has_begun:
            if first.handler.draws_rounds and self.date:
                return len(to_be_drawn(first, self.date))
            return len(active_entries(first))
        # Ahead of the day, not everyone who is expected may have been entered.
        expected = self.day.entrants if self.day and self.date != self.today else 0
        return max(expected_field(first), expected)

    @cached_property
    def rounds_to_draw(self) -> int:
        """With no plan, a Swiss is taken to go on until one pair could be left unbeaten."""
        if not (self.opening and self.opening.handler.draws_rounds):
            return 0
        planned = (self.day and self.day.rounds) or (self.entrants - 1).bit_length()
        return max(planned - self.opening.rounds.count(), 0)

    @cached_property
    def through(self) -> int:
        """The size of a knockout that has not started."""
        first, stage = self.stages[0], self.knockout
        if stage is None or stage is first:
            return self.entrants
        if seeded := stage.places.count():
            return seeded
        if self.has_begun:
            pools = len(set(first.places.filter(withdrawn_from=None).values_list("pool")))
        else:
            pools = pools_for(first, self.entrants) if first.handler.has_schedule else 1
        places = settings_of(stage).qualifiers or usual_places(self.entrants, pools)
        return min(places, self.entrants)

    @cached_property
    def pace(self) -> Pace:
        stages, timed = {stage.pk: stage for stage in self.stages}, []
        for row in self._called:
            lines = self._lines.get(row.id, [])
            finished = row.status == Match.Status.FINISHED
            is_cut_off = self._lines_from and self._begun(row) < self._lines_from
            if is_cut_off or (finished and not lines):
                continue
            until = _ended(lines) if finished else self.now
            timing = self.timing(stages[row.stage_id], row.own_games)
            timed.append(TimedMatch(timing, _minute(self._begun(row)), _minute(until), finished))
        activity = (_minute(line.at) for lines in self._lines.values() for line in lines)
        return room_pace(timed, activity, on_pads=self._on_pads)

    def jobs(self, shortcut: Shortcut) -> list[Job]:
        programme, knockout = Programme(), self.knockout
        if self.date is None or (self.entrants < 2 and not self.has_begun):
            return []
        if self.opening:
            self._add_opening(programme, self.opening, shortcut)
        if knockout and knockout.status != Stage.Status.PLANNED:
            self._add_brackets(programme, shortcut)
        elif knockout and not any(row.night > self.date for row in self._unfinished):
            self._add_planned_knockout(programme, knockout, shortcut)
        return programme.jobs

    def timing(
        self,
        stage: Stage,
        games: int | None = None,
        target: int | None = None,
        shortcut: Shortcut | None = None,
    ) -> MatchTiming:
        """Of a match of this stage, which may have its own number of `games` or `target`."""
        key, cut = (stage.pk, games, target, shortcut), shortcut or Shortcut()
        if key not in self._timings:
            handler, rules = stage.handler, _played_to(stage.rule_set, cut.target or target)
            self._timings[key] = MatchTiming(
                hands_in_a_game(rules),
                self._hand_minutes or minutes_a_hand(rules),
                games=1 if cut.single_games else games or stage.games,
                boards=stage.tables_per_match,
                all_played=stage.decided_by != Decide.BEST_OF,
                must_win=handler.must_win,
                time_limit=None if handler.is_bracket else cut.time_limit or time_limit_of(stage),
            )
        return self._timings[key]

    @cached_property
    def _hand_minutes(self) -> float | None:
        """If the director has said how long a game takes."""
        minutes = self.knockout and settings_of(self.knockout).game_minutes
        return (
            minutes_a_hand(self.knockout.rule_set, minutes) if self.knockout and minutes else None
        )

    def _add_opening(self, programme: Programme, stage: Stage, shortcut: Shortcut) -> None:
        timing = self.timing(stage, shortcut=shortcut)
        if stage.handler.has_schedule and not self.has_begun:
            programme.add_pools(self.entrants, pools_for(stage, self.entrants), timing)
        elif self.date == self.today:
            rows, away = {row.id: row for row in self._rows}, self.queue.away
            # Those who are away are taken to be back by the time that the others have played.
            for match in sorted(self.queue.matches, key=lambda m: not away.isdisjoint(m.entrants)):
                if row := rows.get(match.id):
                    programme.add(self._job(row, timing)._replace(entrants=match.entrants))
        elif self.date and any(row.night == self.date for row in self._unfinished):
            sides = stage.matches.filter(night__date=self.date, status=Match.Status.READY)
            entrants = defaultdict(list)
            in_order = sides.order_by("round__number", "number")
            for match_id, entry in in_order.values_list("pk", "sides__entries"):
                entrants[match_id].append(entry)
            for own in entrants.values():
                programme.add(Job(timing, entrants=tuple(own)))
        programme.add_swiss(self.entrants, self.rounds_to_draw - shortcut.one_round_fewer, timing)

    def _add_planned_knockout(self, programme: Programme, stage: Stage, cut: Shortcut) -> None:
        through = self.through // 2 if cut.half_go_through else self.through
        if through < 2:
            return
        plan, settings = plan_for(stage, through), settings_of(stage)
        usual = self.timing(stage, shortcut=cut)
        final = self.timing(stage, settings.final_games, settings.final_target, cut)
        programme.add_knockout(
            plan,
            lambda planned: final if plan.is_final(planned.spot) else usual,
            None if cut.no_consolation else settings.consolation,
            usual,
            self.entrants - through,
        )

    def _add_brackets(self, programme: Programme, shortcut: Shortcut) -> None:
        main, *consolation = self._brackets
        places = self._add_bracket(programme, main, {}, shortcut)
        if consolation and not shortcut.no_consolation:
            self._add_bracket(programme, consolation[0], places, shortcut)

    def _add_bracket(
        self, programme: Programme, state: BracketState, main: dict[Spot, int], cut: Shortcut
    ) -> dict[Spot, int]:
        stage, settings, plan = state.stage, settings_of(state.stage), state.progress.plan
        rows = {row.number: row for row in self._rows if row.stage_id == stage.pk}
        queued, usual = {match.id for match in self.queue.matches}, self.timing(stage, shortcut=cut)
        final = self.timing(stage, settings.final_games, settings.final_target, cut)

        def job_for(planned: PlannedMatch) -> Job | None:
            timing = final if plan.is_final(planned.spot) else usual
            if (row := rows.get(planned.number or 0)) is None:
                return Job(timing)  # A second final is stored only once it may be needed.
            assert self.date is not None
            return self._job(row, timing) if row.night <= self.date or row.id in queued else None

        return programme.add_bracket(state.progress, job_for, state.fed_by, main)

    def _job(self, row: _MatchRow, timing: MatchTiming) -> Job:
        if row.status == Match.Status.FINISHED:
            return Job(minutes=CONFIRMING_MINUTES)
        job = Job(timing, match=row.id)
        if row.id not in self.queue.called_at:
            return job
        lines = self._lines.get(row.id, [])
        played = max(_minute(self.now) - _minute(self._begun(row)), 0)
        if (lines or self._on_pads) and not any(line.typed for line in lines):
            # The hands say how far it has got, whatever the clock has done over lunch.
            by_hands = CHANGEOVER_MINUTES + len(lines) * timing.hand_minutes
            played = self.pace.factor * by_hands if lines else min(played, by_hands)
        return job._replace(played=played)

    def _begun(self, row: _MatchRow) -> dt.datetime:
        """When it was called or, for one that was called early, when the day began."""
        called, lines = row.called_at or self.now, self._lines.get(row.id)
        if self.start is None or (lines and lines[0].at < self.start):
            return called
        return max(called, self.start)

    @cached_property
    def _brackets(self) -> list[BracketState]:
        assert self.knockout is not None
        main = load_bracket(self.knockout)
        running = (stage for stage in self.stages if stage.status == Stage.Status.RUNNING)
        return [main, *(load_bracket(s, main) for s in running if s.handler.is_consolation)]

    @cached_property
    def _all_rows(self) -> list[_MatchRow]:
        stages = [stage for stage in self.stages if stage.handler.queues_for_tables]
        columns = ("pk", "stage", "number", "status", "night__date", "called_at", "own_games")
        matches = Match.objects.filter(stage__in=stages)
        return list(map(_MatchRow._make, matches.values_list(*columns)))

    @cached_property
    def _rows(self) -> list[_MatchRow]:
        running = {stage.pk for stage in self.stages if stage.status == Stage.Status.RUNNING}
        return [row for row in self._all_rows if row.stage_id in running]

    @cached_property
    def _unfinished(self) -> list[_MatchRow]:
        return [row for row in self._rows if row.status != Match.Status.FINISHED]

    @cached_property
    def _called(self) -> list[_MatchRow]:
        return [row for row in self._all_rows if row.called_at]

    @cached_property
    def _lines(self) -> dict[int, list[_Line]]:
        """By match, oldest first."""
        hands = Hand.objects.filter(
            game__link__competition=self.competition,
            game__link__detached=False,
            game__link__match__called_at__isnull=False,
            state=Hand.State.APPLIED,
        )
        columns = ("game__link__match", "at", "game", "game__totals_only")
        lines = defaultdict(list)
        for match, *line in reversed(hands.order_by("-pk").values_list(*columns)[:_MOST_LINES]):
            lines[match].append(_Line(*line))
        return lines

    @cached_property
    def _lines_from(self) -> dt.datetime | None:
        """A match that was called before this may have lines that were not read."""
        if sum(map(len, self._lines.values())) < _MOST_LINES:
            return None
        return min(lines[0].at for lines in self._lines.values())

    @cached_property
    def _on_pads(self) -> bool:
        return 2 * sum(not lines[0].typed for lines in self._lines.values()) > len(self._lines)


def _played_to(rules: Rules, target: int | None) -> Rules:
    return resolve_rules(rules, {"target": target}) if target and rules.target else rules


def _ended(lines: list[_Line]) -> dt.datetime:
    """A typed game ended when it was first typed, however often it was corrected."""
    ends: dict[object, dt.datetime] = {}
    for line in lines:
        if not (line.typed and line.game in ends):
            ends[line.game] = line.at
    return max(ends.values())


def _minute(moment: dt.datetime) -> float:
    return moment.timestamp() / 60
