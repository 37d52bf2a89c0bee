"""Keeps a first half that has been played when the rest of the schedule changes."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date

from leagues.core.log import log
from leagues.core.tonight import day_name
from leagues.core.writes import save_fields
from leagues.matches.settled import begun_rounds
from leagues.models import Stage
from scoring.actors import Actor


@contextmanager
def keeping_first_half(stage: Stage, by: Actor) -> Iterator[None]:
    """Inside `competition_write`. If an even split would move, its date is stored instead."""
    first, second = _even_split(stage)
    begun = set(begun_rounds(stage).values_list("night__date", flat=True)) if second else set()
    # With no night to come, the season's length was not known yet, as between weekly imports.
    is_settled = bool(second) and first[-1] in begun and second[-1] not in begun
    yield
    if is_settled:
        stage.refresh_from_db(fields=["ranking"])
        if len(_even_split(stage)[0]) not in (0, len(first)):
            save_fields(stage, ranking=stage.ranking | {"second_half_starts": str(second[0])})
            log(stage.competition, by, f"The second half still starts on {day_name(second[0])}.")


def _even_split(stage: Stage) -> tuple[list[date], list[date]]:
    """The nights of each half, as `ranking.results.half` splits them. Empty if a date does."""
    if not stage.ranking.get("halves") or stage.ranking.get("second_half_starts"):
        return [], []
    dated = (stage.rounds.all(), stage.night_totals.all(), stage.matches.filter(round=None))
    nights = sorted({day for rows in dated for day in rows.values_list("night__date", flat=True)})
    middle = (len(nights) + 1) // 2
    return nights[:middle], nights[middle:]
