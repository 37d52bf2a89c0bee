"""What must hold after every step, and at the end."""

from tests.leagues.seasons.checks import (
    absences,
    bracket,
    money,
    past,
    queue,
    schedule,
    seats,
    sign_ups,
    standings,
)
from tests.leagues.seasons.checks.ending import check_the_end
from tests.leagues.seasons.checks.past import Before

__all__ = ["Before", "check_step", "check_the_end"]


def check_step(season, before):
    past.check_settled_matches(season, before)
    past.check_finished_nights(season, before)
    schedule.check_dates(season, before)
    if season.model.kind == "schedule":
        schedule.check_meetings(season, before)
        schedule.check_words(season, before)
    if season.model.kind in {"schedule", "swiss"}:
        schedule.check_walkovers(season)
    seats.check_nobody_sits_twice(season)
    seats.check_who_sat_down(season, before)
    absences.check_absences(season)
    sign_ups.check_sign_ups(season)
    standings.check_results(season)
    if season.model.first_kind != "bracket":
        standings.check_table(season)
    if season.model.kind == "bracket":
        bracket.check_who_is_still_in(season)
        bracket.check_the_consolation(season)
    if season.model.queues:
        queue.check_the_queue(season, before.rows, writes=season.step.writes)
    money.check_accounts(season)
    money.check_prizes(season)
