"""Makes each of a competition's large files and printed pages once for each version."""

from collections.abc import Callable

from leagues.core.live import hands_version
from leagues.core.tonight import tonights_date
from leagues.models import Competition
from pitchleague.plumbing.gone import unless_gone
from pitchleague.plumbing.made_once import Made, made_once


def document(
    competition: Competition,
    name: str,
    make: Callable[[], Made],
    *,
    every_hand: bool = True,
    also_follows: object = None,
) -> Made:
    """`name` must hold all that differs between readers, as for `made_once`."""
    with unless_gone():
        competition.refresh_from_db()
    counter = hands_version(competition) if every_hand else competition.version
    version = (competition.created_at, counter, tonights_date(competition.club), also_follows)
    return made_once(f"document {competition.pk} {name}", version, make)
