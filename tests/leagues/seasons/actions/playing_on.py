"""The next thing that happens in an ordinary season: the next round is drawn, or played."""

from datetime import timedelta

from tests.leagues.seasons.actions import brackets, draws, open_play, tables
from tests.leagues.seasons.actions.listing import Action
from tests.leagues.seasons.actions.results import type_slips
from tests.leagues.seasons.checks.queue import check_the_queue
from tests.leagues.seasons.season import need


@Action
def play_on(season):
    model = season.model
    to_come = [pk for pk in season.to_play() if not model.is_over(season.rows[pk].day)]
    if model.kind == "bracket" and not season.matches:
        brackets.start_the_bracket(season)
    elif model.kind == "bracket" or (model.queues and season.at_tables()):
        _play_at_the_tables(season)
    elif model.kind == "schedule" and not season.matches:
        brackets.deal_pools(season)
    elif model.kind == "swiss" and season.due():
        type_slips(season, season.due())
    elif to_come:
        first = season.rows[to_come[0]]
        season.go_to_the_evening_of(first.day)
        same = [pk for pk in to_come if season.rows[pk].round == first.round]
        type_slips(season, _all_or_most(season, [pk for pk in same if pk in season.due()]))
    elif model.kind == "schedule":
        type_slips(season, season.to_play()[:2])
    else:
        if season.sometimes(3):
            season.go_to_the_evening_of(model.today + timedelta(weeks=1))
        (open_play.start_a_game if model.kind == "open" else draws.draw_a_round)(season)
        tonight = [pk for pk in season.due() if season.rows[pk].day == model.today]
        type_slips(season, _all_or_most(season, tonight[:2]))


def _play_at_the_tables(season):
    """With nothing called, a match is played without a table."""
    need(season.to_play())
    if not season.at_tables():
        tables.play_on_tonight(season)
    for _ in range(season.pick([2, 3])):
        if matches := season.at_tables() or season.to_play()[:1]:
            before = season.rows
            type_slips(season, [season.pick(matches)])
            check_the_queue(season, before, writes=1)


def _all_or_most(season, matches):
    return matches[1:] if matches[1:] and season.sometimes(3) else matches
