"""What the parts of the desk share. Each is read at most once, and only if it is wanted."""

from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property

from leagues.core.day import Day, day_of, start_of
from leagues.core.tonight import tonights_date
from leagues.knockouts.queries import qualifiers_of
from leagues.matches.queries import ListedMatch, list_matches
from leagues.matches.table_keys import left_unfinished
from leagues.matches.table_queue import TableQueue, load_queue
from leagues.models import Competition, Match, Night, Round, Stage
from leagues.nights.queries import Tonight
from leagues.planning.queries import DayForecast, forecast_day


@dataclass(frozen=True)
class Desk:
    tonight: Tonight

    @property
    def competition(self) -> Competition:
        return self.tonight.competition

    @property
    def stage(self) -> Stage:
        return self.tonight.stage

    @cached_property
    def today(self) -> date:
        return tonights_date(self.competition.club)

    @cached_property
    def night(self) -> Night | None:
        return self.competition.nights.filter(date=self.tonight.day).first()

    @cached_property
    def stages(self) -> dict[int, Stage]:
        """All of the competition's, by number."""
        return {stage.number: stage for stage in self.competition.stages.all()}

    @property
    def running(self) -> list[Stage]:
        return [stage for stage in self.stages.values() if stage.status == Stage.Status.RUNNING]

    @property
    def next_stage(self) -> Stage | None:
        later = (stage for stage in self.stages.values() if stage.number > self.stage.number)
        return next((stage for stage in later if stage.status == Stage.Status.PLANNED), None)

    @property
    def queues(self) -> bool:
        return self.stage.handler.queues_for_tables

    @cached_property
    def queue(self) -> TableQueue:
        return load_queue(self.competition.pk) if self.queues else TableQueue()

    @cached_property
    def planned_day(self) -> Day | None:
        return day_of(self.stages[min(self.stages)])

    @cached_property
    def forecast(self) -> DayForecast | None:
        return forecast_day(self.competition) if self.queues else None

    @cached_property
    def start(self) -> datetime | None:
        return start_of(self.competition, self.today)

    @cached_property
    def matches(self) -> list[ListedMatch]:
        """Those of the round shown or, with a queue, all whose sides are known."""
        if not self.queues:
            return list_matches(self.tonight.matches)
        queueing = [stage for stage in self.stages.values() if stage.handler.queues_for_tables]
        matches = Match.objects.filter(stage__in=queueing).exclude(status=Match.Status.WAITING)
        return list_matches(matches)

    @cached_property
    def queued(self) -> list[ListedMatch]:
        """Those at tables, then those that wait for one, in the queue's order."""
        by_id = {match.id: match for match in self.matches}
        return [by_id[match.id] for match in self.queue.matches if match.id in by_id]

    @cached_property
    def round_matches(self) -> list[ListedMatch]:
        """Those of the round shown, with its byes."""
        if not self.queues:
            return self.matches
        round_ = self.tonight.round
        wanted = (self.stage.number, round_.number) if round_ else None
        return [match for match in self.matches if (match.stage, match.round) == wanted]

    @cached_property
    def to_play(self) -> list[ListedMatch]:
        """What is being played now, or is next."""
        if self.queues:
            return [match for match in self.queued if not match.finished]
        return [m for m in self.matches if m.night == self.tonight.day and not m.finished]

    @cached_property
    def not_called(self) -> list[ListedMatch]:
        """With a queue: ready to be played, but not tonight."""
        queued = {match.id for match in self.queue.matches}
        running = {stage.number for stage in self.running}
        unfinished = (match for match in self.matches if self.queues and not match.finished)
        return [match for match in unfinished if match.stage in running and match.id not in queued]

    @cached_property
    def undecided_tie(self) -> str:
        """In words, once the stage has been played out: any result until then may settle it."""
        following, stage = self.next_stage, self.stage
        if following is None or stage.status != Stage.Status.RUNNING or self.to_play:
            return ""
        if stage.matches.exclude(status=Match.Status.FINISHED).exists():
            return ""
        qualifiers = qualifiers_of(following)
        return qualifiers.undecided_in_words() if qualifiers else ""

    @cached_property
    def left_open(self) -> list[Round]:
        return list(left_unfinished(self.competition))

    @property
    def has_matches_tonight(self) -> bool:
        return any(m.night == self.tonight.day and not m.is_bye for m in self.matches)

    @property
    def can_finish_night(self) -> bool:
        night = self.night
        if not night or night.finished or night.called_off or night.date > self.today:
            return False
        return self.has_matches_tonight and not (self.stage.handler.is_bracket and self.to_play)
