"""Who sits at which table, and the queue for tables."""

from leagues.competitions.services import pinning
from leagues.matches.services import table_queue
from tests.cast import DESK
from tests.leagues.seasons.actions.listing import action
from tests.leagues.seasons.season import need


@action()
def keep_someone_at_a_table(season):
    entry, table = season.pick(season.model.field.active), season.pick([1, 2, 3, None])
    season.do(
        lambda: pinning.pin(season.stage, season.entry(entry), table, by=DESK),
        may_refuse="Nobody will sit",
    )
    season.model.has_pins = True


@action()
def move_to_another_table(season):
    pk = season.pick(pk for pk in season.to_play() if season.rows[pk].table)
    table = season.pick([1, 2, 3])
    season.do(lambda: pinning.move_to_table(season.match(pk), table, by=DESK))


@action("schedule", "swiss", "bracket")
def set_the_number_of_tables(season):
    need(season.model.kind == "bracket" or season.league.template == "open-tournament")
    count = season.pick([2, 4])
    season.do(lambda: table_queue.set_table_count(season.league, count, by=DESK))


@action("bracket")
def pause_or_resume_the_tables(season):
    paused = not season.league.tables_paused
    season.do(lambda: table_queue.pause_tables(season.league, paused=paused, by=DESK))
