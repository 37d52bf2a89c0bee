"""Pairs a Swiss round from the standings."""

from random import Random

from leagues.formats.draw import Draw
from leagues.formats.swiss import swiss_round
from leagues.models import Stage
from leagues.services.figures.standings import standings_for


def pair_swiss(stage: Stage, entrants: list[int], played: list[Draw]) -> Draw:
    """Those level in the table are ordered by seed, and those with no seed by lot."""
    rows = {row.entry: row for row in standings_for(stage).rows}
    seeds = dict(stage.places.exclude(seed=None).values_list("entry", "seed"))
    by_lot = Random(stage.draw_seed).sample(sorted(entrants), len(entrants))

    def standing(entry: int) -> tuple[float, int, bool, int]:
        return -rows[entry].score, rows[entry].rank, entry not in seeds, seeds.get(entry) or 0

    # Doubled, so that half a win for a draw is a whole number.
    scores = {entry: round(2 * rows[entry].score) for entry in sorted(by_lot, key=standing)}
    return swiss_round(scores, played)
