"""What a season's entries are racing for. It makes no query if the stages are prefetched."""

from typing import NamedTuple

from leagues.knockouts.qualifying import usual_places
from leagues.knockouts.queries import settings_of
from leagues.models import Stage
from leagues.ranking.race.season import is_modelled
from leagues.standings.queries import Standings
from leagues.standings.table import has_begun

# Any other setting of the playoffs, and so any new one, may change who gets in.
_PLAYOFF_SETTINGS = {
    *("qualifiers", "third_place", "second_final", "final_games", "final_target"),
    *("game_minutes", "consolation"),
}


class Goal(NamedTuple):
    places: int
    # With none, the race is for first place in each division.
    playoffs: Stage | None
    # Whether the places go to the top of the table, by no other rule.
    by_table: bool


def playoffs_after(stage: Stage) -> Stage | None:
    later = (other for other in stage.competition.stages.all() if other.number > stage.number)
    return next((other for other in later if other.handler.is_bracket), None)


def goal_of(stage: Stage, table: Standings) -> Goal:
    playoffs = playoffs_after(stage)
    divisions = [r.division for r in table.rows if r.is_in_the_race(for_playoffs=bool(playoffs))]
    if playoffs is None:
        return Goal(len(set(divisions)), None, by_table=True)
    settings = settings_of(playoffs)
    places = settings.qualifiers or usual_places(len(divisions), len(set(divisions)))
    changed = settings.model_dump(exclude_defaults=True)
    return Goal(places, playoffs, changed.keys() <= _PLAYOFF_SETTINGS)


def shows_race(stage: Stage) -> bool:
    return not stage.options.get("hides_race")


def is_under_way(stage: Stage) -> bool:
    return stage.status == Stage.Status.RUNNING and not stage.competition.archived


def has_race(stage: Stage, table: Standings, goal: Goal) -> bool:
    """Whether its pages show one. Once first place is settled, they name the champion."""
    if table.played_out and goal.playoffs is None:
        return False
    is_on = shows_race(stage) and is_under_way(stage) and has_begun(table)
    return is_on and can_be_foreseen(stage, goal)


def can_be_foreseen(stage: Stage, goal: Goal) -> bool:
    """Whether all that is left to play is known, and places are given in a modelled way."""
    is_scheduled = stage.handler.has_schedule and "schedule" in stage.options
    return is_scheduled and goal.by_table and is_modelled(stage.ranking_settings)
