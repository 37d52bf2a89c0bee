"""One competition as the actions handle it: its rows, its model, chance and the clock."""

import re
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta
from itertools import count
from zoneinfo import ZoneInfo

from leagues.core.agreeing import NotAgreed, agreeing_to
from leagues.core.refusals import NeedsReset
from leagues.core.rosters import Roster
from leagues.matches.services.results import resetting
from leagues.matches.services.table_queue import call_where_due
from leagues.models import Match
from scoring.engine import Refusal
from tests.cast import DESK
from tests.leagues.seasons.stored import rows_of

TIME_ZONE = "America/Chicago"


class NotNow(Exception):
    """The action has nothing to act on. It is raised before anything has changed."""


class Refused(Exception):
    """The product refused, for a reason that the action expected, and changed nothing."""


@dataclass
class Step:
    """What one action named, and so may change although it is settled or over."""

    matches: set = field(default_factory=set)
    nights: set = field(default_factory=set)
    # It names every night from this date on.
    since: date = date.max
    # Matches whose date, or whose players, it names, but not their result.
    moved: set = field(default_factory=set)
    reseated: set = field(default_factory=set)
    # Spellings, which reach back.
    renames: dict = field(default_factory=dict)
    # What it said that it would change.
    words: str = ""
    # A stranger's action, which no organiser is there to agree to.
    asks_nobody: bool = False
    # Whether it must leave the standings and the money exactly as they were.
    changes_nothing: bool = False
    # How many times it let the queue call matches.
    writes: int = 0

    def names_every_night(self):
        self.since = date.min


def need(condition):
    if not condition:
        raise NotNow


class Season:
    def __init__(self, model, chance, set_day):
        self.model, self.chance, self._set_day = model, chance, set_day
        self.league, self.rows, self.shown, self.step = None, {}, None, Step()
        # How much of the run has gone, from 0 to 1.
        self.progress = 0
        self._numbers = count(1)
        self.go_to(model.today)

    def do(self, service, *, names=(), nights=(), may_refuse=""):
        """Call it as a page does: first unagreed, and then with a yes to whatever it asks.

        It `names` these matches and `nights`. `may_refuse` matches the refusals that are right.
        """
        try:
            answer = self._with_a_yes(service)
        except Refusal as refusal:
            if not (may_refuse and re.search(may_refuse, str(refusal))):
                raise
            assert rows_of(self.league) == self.rows, "A refusal changed something."
            raise Refused(str(refusal)) from None
        self.step.writes += 1
        self.step.matches.update(names)
        self.step.nights.update(nights)
        self.rows = rows_of(self.league)
        return answer

    def _with_a_yes(self, service):
        try:
            with agreeing_to(""):
                return service()
        except NotAgreed as asked:
            assert rows_of(self.league) == self.rows, "Asking changed something."
            self.step.words = words = str(asked)
            with agreeing_to(words):
                answer = service()
            assert words in map(str, self.league.changes.all()[:4]), "The log has other words."
        except NeedsReset as asked:
            assert rows_of(self.league) == self.rows, "Asking changed something."
            begun = asked.matches.keys()
            assert begun <= {*self.model.started, *self.model.forfeits}
            with resetting(self.league, dict.fromkeys(begun, ""), by=DESK):
                answer = service()
            self.step.matches.update(begun)
            for pk in begun:
                self.model.forget_result(pk)
        return answer

    def pick(self, choices):
        """Pass them in a fixed order: a set's order differs from run to run."""
        need(choices := list(choices))
        return self.chance.choice(choices)

    def sometimes(self, one_in):
        return self.chance.randrange(one_in) == 0

    def go_to(self, day, hour=12):
        """The clock never goes back. An `hour` above 23 is in the small hours of the next day."""
        model, yesterday = self.model, self.model.today
        model.today, model.hour = max((model.today, model.hour), (day, hour))
        if model.today > yesterday and model.queues:
            for morning in (yesterday + timedelta(days=1), model.today):
                self._set_clock(morning, 5)
                self.do(call_where_due)  # As the sweep does.
        self._set_clock(model.today, model.hour)

    def _set_clock(self, day, hour):
        midnight = datetime.combine(day, time(), ZoneInfo(TIME_ZONE))
        moment = (midnight + timedelta(hours=hour)).astimezone(UTC)
        self._set_day(moment.date(), moment.hour)

    def go_to_the_evening_of(self, day):
        self.go_to(day, self.pick([19, 19, 24, 28]))

    def go_to_a_free_night(self):
        day = self.model.today
        while not self.model.may_use(day):
            day += timedelta(days=1)
        self.go_to(day, 5)

    def new_name(self, letter="P"):
        """All are one length, so that none is part of another."""
        return f"{letter}{next(self._numbers):03}"

    def new_roster(self, size=None):
        size = size or len(next(iter(self.model.rosters.values())))
        names = tuple(self.new_name() for _ in range(size))
        return Roster(names, self.new_name("T") if size > 2 else "")

    def enter(self, entry, roster, replacing=None):
        """Tell the model of a new entry."""
        model = self.model
        model.field.places[entry] = model.field.places.get(replacing, entry)
        model.rosters[entry], model.team_names[entry] = list(roster.players), roster.team_name
        model.divisions[entry] = model.divisions[replacing] if replacing else roster.division
        for seeds in (model.seeded, model.flight):
            seeds[:] = [entry if each == replacing else each for each in seeds]

    @property
    def stage(self):
        return self.league.stages.get(number=self.model.stage)

    def match(self, pk):
        return Match.objects.select_related("stage__competition__club").get(pk=pk)

    def entry(self, pk):
        return self.league.entries.get(pk=pk)

    def player(self, name):
        return self.league.club.players.get(name=name)

    def night(self, day):
        return self.league.nights.get(date=day)

    def round(self, number):
        return self.stage.rounds.get(number=number)

    @property
    def matches(self):
        """The rows of the stage that is being played, and of its consolation."""
        return {pk: row for pk, row in self.rows.items() if row.stage >= self.model.stage}

    def at_tables(self):
        return [pk for pk in self.to_play() if self.rows[pk].table]

    def to_play(self):
        playable = ((pk, row) for pk, row in self.matches.items() if set(row.states) == {"present"})
        return [pk for pk, row in playable if not row.finished]

    def due(self):
        """Tonight's matches, and any from earlier nights whose slips have not been typed."""
        return [pk for pk in self.to_play() if self.rows[pk].day <= self.model.today]
