"""What would shorten the rest of the day, and by how much."""

from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from leagues.formats.durations import untimed_minutes
from leagues.formats.forecast import Simulation
from leagues.formats.programme import Job
from leagues.knockouts.queries import settings_of
from leagues.models import Stage
from leagues.planning.remaining import Remaining, Shortcut
from scoring.engine.wording import counted

_SHOWN = 3
_WORTH_SAYING = 10


class Saving(NamedTuple):
    change: str
    minutes: int
    route: str
    """Of the page that makes the change."""


def savings(remaining: Remaining, jobs: Sequence[Job]) -> list[Saving]:
    """The largest first. Each is simulated by itself, so they do not add up."""

    def minutes(programme: Sequence[Job], at_once: int | None) -> float:
        return Simulation(programme, at_once, remaining.pace).rough_minutes()

    at_once = remaining.at_once
    tried = [
        (change, minutes(remaining.jobs(shortcut), at_once), route)
        for change, shortcut, route in _shortcuts(remaining, jobs)
    ]
    if at_once:
        more = max(at_once // 4, 1)
        tables = counted(more * remaining.stages[0].tables_per_match, "more table")
        tried.append((f"Find {tables}", minutes(jobs, at_once + more), "table-count"))
    as_it_is = minutes(jobs, at_once)
    found = [Saving(words, 5 * round((as_it_is - end) / 5), route) for words, end, route in tried]
    found.sort(key=lambda saving: saving.minutes, reverse=True)
    return [saving for saving in found[:_SHOWN] if saving.minutes >= _WORTH_SAYING]


def _shortcuts(remaining: Remaining, jobs: Sequence[Job]) -> Iterator[tuple[str, Shortcut, str]]:
    knockout, opening = remaining.knockout, remaining.opening
    if any(job.timing and job.timing.games > 1 for job in jobs):
        yield "Play one game a match", Shortcut(single_games=True), "manage-settings"
    if remaining.rounds_to_draw:
        yield "Start the knockout a round early", Shortcut(one_round_fewer=True), "manage-bracket"
    if opening and not (timing := remaining.timing(opening)).time_limit:
        usual = remaining.pace.factor * fmean(untimed_minutes(timing)) / timing.games
        limit = max(5 * int(0.85 * usual / 5), 5)
        yield f"Set a time limit of {limit} minutes", Shortcut(time_limit=limit), "plan-day"
    if (stage := opening or knockout) and (target := (stage.rule_set.target or 0) * 2 // 3) > 1:
        yield f"Play to {target}", Shortcut(target=target), "manage-settings"
    if knockout is None:
        return
    if settings_of(knockout).consolation:
        yield "Do without the consolation", Shortcut(no_consolation=True), "bracket-settings"
    if opening and knockout.status == Stage.Status.PLANNED and remaining.through >= 4:
        fewer = Shortcut(half_go_through=True)
        yield f"Let {remaining.through // 2} through", fewer, "bracket-settings"
