"""Setting what the race is for, and storing its outlook beside the standings."""

from django.db import transaction
from django.db.models import F, QuerySet
from pydantic import TypeAdapter

from leagues.core.log import log
from leagues.core.writes import competition_write, save_fields
from leagues.knockouts.queries import settings_of
from leagues.knockouts.services import add_playoffs, remove_playoffs, set_knockout
from leagues.models import Competition, Stage, StandingsSnapshot
from leagues.models.stages import formats_with
from leagues.race.goal import goal_of, has_race, playoffs_after, shows_race
from leagues.race.queries import compute_outlook
from leagues.ranking.race.outlook import Outlook
from leagues.standings.queries import standings_for
from scoring.actors import Actor
from scoring.engine import Refusal

_STORED = TypeAdapter(Outlook)


def race_settings(stage: Stage) -> dict[str, int | bool | None]:
    """As `set_race` takes them."""
    goal = goal_of(stage, standings_for(stage))
    return {"places": goal.places if goal.playoffs else None, "enabled": shows_race(stage)}


def set_race(stage: Stage, *, places: int | None, enabled: bool, by: Actor) -> None:
    """`places` is the playoffs' own "How many go through". With None, there are no playoffs."""
    competition = stage.competition
    with competition_write(competition, reload=stage):
        if not (stage.handler.fixed_opponents and stage.handler.has_table):
            raise Refusal(f"{stage} has no table that playoffs could follow, so it has no race.")
        if enabled != shows_race(stage):
            save_fields(stage, options=stage.options | {"hides_race": not enabled})
            log(competition, by, f"Turned the race {'on' if enabled else 'off'}.")
        if places == race_settings(stage)["places"]:
            return
        playoffs = playoffs_after(stage) or add_playoffs(competition, by=by)
        if playoffs.status != Stage.Status.PLANNED:
            raise Refusal(f"Play in {playoffs} has started. Change who is in it under Playoffs.")
        if places is None:
            remove_playoffs(playoffs, by=by)
        else:
            settings = settings_of(playoffs).model_copy(update={"qualifiers": places})
            set_knockout(playoffs, settings, by=by)


def refresh_outlooks(competition_id: int) -> None:
    """Give each current snapshot its outlook. A newer snapshot drops it, so none is ever stale."""
    # The version comes in the same query as the stage, and so before everything else.
    for stage in _behind().filter(competition=competition_id).select_related("competition__club"):
        table = standings_for(stage)
        goal = goal_of(stage, table)
        is_expected = has_race(stage, table, goal)
        outlook = compute_outlook(stage, goal) if is_expected else Outlook()
        snapshot = StandingsSnapshot.objects.filter(stage=stage, version=stage.competition.version)
        with transaction.atomic():
            if is_expected:  # First, since a write locks this row before a snapshot's.
                pages = Competition.objects.filter(pk=competition_id)
                pages.update(outlook_version=F("outlook_version") + 1)
            snapshot.update(outlook=_STORED.dump_python(outlook, mode="json"))


def outlooks_behind() -> list[int]:
    return sorted(set(_behind().values_list("competition_id", flat=True)))


def _behind() -> QuerySet[Stage]:
    return Stage.objects.filter(
        format__in=formats_with("has_schedule"),
        status=Stage.Status.RUNNING,
        competition__archived=False,
        snapshot__version=F("competition__version"),
        snapshot__outlook__isnull=True,
    )
