"""Time passing, the life of a night and of its rounds, and the round clock."""

from datetime import timedelta

from leagues.competitions.services import nights
from leagues.matches.services import rounds
from leagues.nights.services import clock
from leagues.nights.services.draws import begin_round
from tests.cast import DESK
from tests.leagues.seasons.actions.listing import ROUNDS, TABLES, action
from tests.leagues.seasons.season import need


@action()
def midnight_passes(season):
    need(season.model.hour < 24)
    season.go_to(season.model.today, season.pick([24, 28]))


@action(weight=2)
def five_in_the_morning_comes(season):
    need(season.model.has_begun(season.model.today, season.rows))
    season.go_to(season.model.today + timedelta(days=1), 5)


@action()
def days_pass(season):
    season.go_to(season.model.today + timedelta(days=season.pick(range(1, 9))))


@action(weight=2)
def finish_the_night(season):
    model, today = season.model, season.model.today
    need(today in season.shown.night_states and today not in model.called_off | model.finished)
    season.do(
        lambda: nights.finish_night(season.night(today), by=DESK),
        may_refuse="still has matches to play" if model.kind == "bracket" else "",
    )
    model.finished.add(today)


@action(*TABLES, weight=2)
def call_a_night_off(season):
    model = season.model
    drawn = {season.rows[pk].day for pk in season.to_play() if model.kind != "schedule"}
    unplayed = (day for day in season.shown.night_states if not model.has_begun(day, season.rows))
    day = season.pick([day for day in unplayed if day not in drawn | model.called_off][:3])
    moved = [pk for pk, row in season.rows.items() if day in (row.day, row.round_day)]
    season.do(
        lambda: nights.call_off(season.night(day), "Snow", by=DESK),
        nights=[day],
        may_refuse="Play has begun",
    )
    season.step.moved.update(moved)
    model.called_off.add(day)
    model.finished.discard(day)


@action(*TABLES, follows=call_a_night_off)
def put_a_night_back_on(season):
    day = season.pick(sorted(season.model.called_off))
    later = [pk for pk, row in season.rows.items() if max(row.day, row.round_day or day) > day]
    season.do(lambda: nights.put_back_on(season.night(day), by=DESK))
    season.step.moved.update(pk for pk in later if pk not in season.model.started)
    season.model.called_off.remove(day)


def _a_round_tonight(season, *statuses):
    tonight = (row for row in season.matches.values() if row.round_day == season.model.today)
    return season.pick(sorted({row.round for row in tonight if row.round_status in statuses})[:1])


@action(*ROUNDS)
def open_a_round(season):
    """That takes back "Finish the night"."""
    number, today = _a_round_tonight(season, "scheduled", "closed"), season.model.today
    own = [pk for pk, row in season.matches.items() if row.round == number]
    season.do(lambda: begin_round(season.round(number), by=DESK), nights=[today])
    season.step.matches.update(own)
    season.model.finished.discard(today)


@action(*ROUNDS, follows=open_a_round)
def close_a_round(season):
    number = _a_round_tonight(season, "open")
    season.do(
        lambda: rounds.close_round(season.round(number), by=DESK), nights=[season.model.today]
    )


@action(*ROUNDS, follows=open_a_round)
def run_the_round_clock(season):
    number = _a_round_tonight(season, "open")
    for service in (clock.start_clock, clock.extend_clock, clock.call_time, clock.play_on):
        season.do(lambda service=service: service(season.round(number), by=DESK))
