"""A way to start each template in each of its formats, with what the manual says of its ranking."""

from dataclasses import dataclass, field
from datetime import timedelta
from functools import partial

from leagues.clubs.services.clubs import create_club
from leagues.competitions.services.schedule import Plan
from tests.cast import FIRST_NIGHT, start
from tests.leagues.seasons.actions import (
    attendance,
    brackets,
    clock,
    consolation,
    entries,
    results,
    schedule,
    substitutes,
    tables,
)
from tests.leagues.seasons.actions.money import save_fees
from tests.leagues.seasons.model import Model
from tests.leagues.seasons.season import TIME_ZONE, Season
from tests.leagues.seasons.stored import rows_of

ENTRY_KINDS = {1: "player", 2: "partnership", 4: "team"}
BY_POINTS = {"by_points": True, "measure": "total_points", "walkover": (True, "average")}
SOCIAL = BY_POINTS | {"bye": (False, "average")}

# What a director does on the day. The rest would leave these few turns.
DIRECTING = {
    *(attendance.check_out, attendance.check_in, clock.five_in_the_morning_comes),
    *(brackets.start_the_playoffs, brackets.reseed, brackets.change_the_format),
    *(consolation.leave_out, consolation.let_back_in, consolation.change_the_consolation),
    *(entries.withdraw, entries.bring_back, entries.replace, schedule.postpone),
    *(results.forfeit, results.score_one_hand, results.reset, results.correct_a_score),
    *(results.type_a_whole_match, results.say_only_who_won),
    *(substitutes.seat_someone_who_is_not_playing, tables.keep_someone_at_a_table),
    *(tables.set_the_number_of_tables, tables.pause_the_tables, tables.resume_the_tables),
}


@dataclass(frozen=True)
class Setup:
    template: str
    format: str
    kind: str
    # Each season takes one of each.
    entries: tuple = (4, 5, 6)
    players_each: tuple = (2, 2, 1)
    games: tuple = (1,)
    facts: dict = field(default_factory=dict)

    # A tournament's day: few tables, an early cut, a consolation, and only `DIRECTING`.
    is_a_day: bool = False

    def __str__(self):
        return f"{self.template}-{self.format}"

    def offers(self, action, kind):
        return kind in action.kinds and (action.run in DIRECTING or not self.is_a_day)

    def begin(self, chance, set_day):
        size, games = chance.choice(self.players_each), chance.choice(self.games)
        model = Model(self.kind, FIRST_NIGHT - timedelta(days=2), **self.facts)
        model.boards = 2 if size == 4 else 1
        model.lengths = dict.fromkeys((1, 2), games)
        season = Season(model, chance, set_day)
        rosters = [season.new_roster(size) for _ in range(chance.choice(self.entries))]
        season.league = start(
            create_club("Elks", owner=None, time_zone=TIME_ZONE),
            self.template,
            [f"{roster.team_name}: {' & '.join(roster.players)}" for roster in rosters],
            entry_kind=ENTRY_KINDS[size],
            format=self.format,
            games=games,
            schedule=_plan(season, len(rosters)) if self.template.endswith("league") else None,
        )
        for entry, roster in zip(season.league.entries.all(), rosters, strict=True):
            season.enter(entry.pk, roster)
        model.founders = set(model.rosters)
        if self.template == "open-tournament" or season.sometimes(3):
            model.playoffs_from = 0.2 if self.is_a_day else 0.6
        model.deals_pools = self.template == "open-tournament" and self.kind == "schedule"
        model.wants_consolation = self.is_a_day or season.sometimes(2)
        save_fees(season)
        season.rows = rows_of(season.league)
        if self.is_a_day:
            # Pools need enough for a quick one to run ahead, and brackets too few for both.
            tables.give_tables(season, model.boards * (3 if model.deals_pools else 1))
        return season


def _plan(season, size):
    model = season.model
    model.cycles = season.pick([1, 2]) if size < 5 else 1
    model.skipped = {FIRST_NIGHT + timedelta(weeks=2)}
    choices = {"cycles": model.cycles, "rounds_a_night": season.pick([1, 1, 2])}
    return Plan(first_night=FIRST_NIGHT, skip=tuple(model.skipped), **choices)


SETUPS = (
    Setup("weekly-league", "round_robin", "schedule", games=(1, 1, 3)),
    Setup("points-league", "round_robin", "schedule", players_each=(4, 4, 2), facts=BY_POINTS),
    Setup("open-tournament", "round_robin", "schedule", entries=(6, 7)),
    Setup("open-tournament", "swiss", "swiss", (5, 6, 7), facts={"bye": (True, 0)}),
    Setup("social-night", "rotation", "partners", (9, 10, 8), (1,), facts=SOCIAL),
    Setup("progressive-party", "progressive", "partners", (9, 10, 8), (1,), facts=SOCIAL),
    Setup("open-play", "open", "open", (6, 8), (1,), facts={"measure": "average"}),
    Setup("knockout", "single_elimination", "bracket", (6, 7, 8), (2, 1, 4)),
    Setup("knockout", "double_elimination", "bracket", (4, 5), games=(1, 1, 3), facts={"lives": 2}),
)

_day = partial(Setup, players_each=(2, 2, 2, 4), games=(1, 1, 3), is_a_day=True)
DAYS = (
    _day("knockout", "single_elimination", "bracket", (6, 7, 8, 9)),
    _day("open-tournament", "round_robin", "schedule", (7, 8)),
    _day("open-tournament", "swiss", "swiss", (7, 8), facts={"bye": (True, 0)}),
)
