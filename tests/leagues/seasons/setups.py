"""A way to start each template in each of its formats, with what the manual says of its ranking."""

from dataclasses import dataclass, field
from datetime import timedelta

from leagues.clubs.services.clubs import create_club
from leagues.competitions.services.schedule import Plan
from tests.cast import FIRST_NIGHT, start
from tests.leagues.seasons.actions.money import save_fees
from tests.leagues.seasons.model import Model
from tests.leagues.seasons.season import TIME_ZONE, Season
from tests.leagues.seasons.stored import rows_of

ENTRY_KINDS = {1: "player", 2: "partnership", 4: "team"}
BY_POINTS = {"by_points": True, "measure": "total_points", "walkover": (True, "average")}
SOCIAL = BY_POINTS | {"bye": (False, "average")}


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

    def __str__(self):
        return f"{self.template}-{self.format}"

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
        model.has_playoffs = self.template == "open-tournament" or season.sometimes(3)
        save_fees(season)
        season.rows = rows_of(season.league)
        return season


def _plan(season, entries):
    model = season.model
    model.cycles = season.pick([1, 2]) if entries < 5 else 1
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
