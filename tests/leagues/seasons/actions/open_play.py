"""Games that any players start at any time."""

from leagues.nights.services.open_play import cancel_open_game, set_night_opened, start_open_game
from tests.cast import DESK
from tests.leagues.seasons.actions.listing import action
from tests.leagues.seasons.actions.results import TWO_SEATS
from tests.leagues.seasons.season import need


@action("open", weight=4)
def start_a_game(season):
    """Mostly among those who are free, and sometimes with someone who is still at a table."""
    model = season.model
    season.go_to_a_free_night()
    tonight = (season.rows[pk] for pk in season.to_play() if season.rows[pk].day == model.today)
    busy = {entry for row in tonight for entry in row.entries}
    free = [entry for entry in model.field.active if entry not in busy]
    chosen = season.chance.sample(model.field.active if len(free) < 4 else free, 4)
    seating = season.pick([[chosen[:2], chosen[2:]]] * 2 + [[[entry] for entry in chosen[:3]]])
    sides = [list(map(season.entry, side)) for side in seating]
    season.do(
        lambda: start_open_game(season.stage, model.today, sides, by=DESK),
        may_refuse=f"{TWO_SEATS}|is playing at table",
    )
    model.tick([entry for side in seating for entry in side])


@action("open")
def let_the_cards_start_games(season):
    day, opened = season.model.today, not season.sometimes(3)
    need(season.model.may_use(day))
    season.do(lambda: set_night_opened(season.stage, day, opened=opened, by=DESK))


@action("open", follows=start_a_game)
def cancel_a_game(season):
    pk = season.pick(pk for pk in season.to_play() if pk not in season.model.started)
    season.do(lambda: cancel_open_game(season.match(pk), by=DESK), names=[pk])
    assert pk not in season.rows
