"""Who sits at which table, and the queue for tables."""

from leagues.competitions.services import pinning
from leagues.matches.services import table_cards, table_queue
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
    season.model.pins[entry] = table


@action()
def move_to_another_table(season):
    pk = season.pick(pk for pk in season.to_play() if season.rows[pk].table)
    table = season.pick([1, 2, 3])
    season.do(lambda: pinning.move_to_table(season.match(pk), table, by=DESK))


@action("schedule", "swiss", "bracket")
def set_the_number_of_tables(season):
    need(season.model.kind == "bracket" or season.league.template == "open-tournament")
    give_tables(season, season.pick([1, 2, 2, 3, 4]))


def give_tables(season, count):
    season.do(lambda: table_queue.set_table_count(season.league, count, by=DESK))
    season.model.tables = count


def _pause(season, *, paused):
    need(season.model.queues and season.model.paused != paused)
    season.do(lambda: table_queue.pause_tables(season.league, paused=paused, by=DESK))
    season.model.paused = paused


@action("schedule", "swiss", "bracket")
def pause_the_tables(season):
    _pause(season, paused=True)


@action("schedule", "swiss", "bracket", weight=2, follows=pause_the_tables)
def resume_the_tables(season):
    _pause(season, paused=False)


def play_on_tonight(season):
    """It carries over every open round that an earlier night left unfinished."""
    today = season.model.today
    season.do(lambda: table_cards.play_on_tonight(season.league, by=DESK))
    for row in map(season.rows.get, season.to_play()):
        if row.day < today and row.round_status == "open" and not row.is_postponed:
            assert row.round_opened_on == today, row
