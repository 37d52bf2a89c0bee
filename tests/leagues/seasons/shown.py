"""What the product says about a competition, read through the queries that its pages use."""

from collections import defaultdict
from functools import cache
from typing import NamedTuple
from unittest.mock import patch

from django.utils.formats import date_format

from leagues.core.tonight import nights_with_states
from leagues.fees.queries import TreasurersSheet, purse_of, treasurers_sheet
from leagues.ranking.nights import by_night
from leagues.standings.queries import compute_standings, load_record
from tests.leagues.seasons.stored import rows_of


class Shown(NamedTuple):
    rows: dict
    night_states: dict
    # The first stage's standings by entry, its names, and each night's own. A bracket has none.
    table: dict
    names: dict
    nights: dict
    sheet: TreasurersSheet

    def prizes_of(self, day):
        reason = f"Night’s winner, {date_format(day, 'M j')}"
        return {each.entry.pk: each.amount for each in self.sheet.payouts if each.reason == reason}

    def figures_of(self, day):
        """All that must stay put once the night is over."""
        fees = {a.entry.pk: a.rates.night_fee(day) for a in self.sheet.accounts if day in a.nights}
        table = {entry: (row.rank, row.tally) for entry, row in self.nights[day].items()}
        return table, fees, self.prizes_of(day)


def shown_by(competition):
    # The table and both kinds of prize each load the results, which is most of a step's work.
    load_once = cache(load_record)
    with (
        patch("leagues.standings.queries.load_record", load_once),
        patch("leagues.fees.payouts.load_record", load_once),
    ):
        return _read(competition, load_once)


def _read(competition, load):
    stage, table, names, nights = competition.stages.get(number=1), {}, {}, defaultdict(dict)
    if stage.handler.has_table:
        record = load(stage)
        table = {row.entry: row for row in compute_standings(stage, record).rows}
        names = record.names
        for each in by_night(record.results, stage.ranking_settings):
            nights[each.night] = {row.entry: row for row in each.rows}
    states = dict(nights_with_states(competition).values_list("date", "state"))
    sheet = treasurers_sheet(purse_of(competition))
    return Shown(rows_of(competition), states, table, names, nights, sheet)
