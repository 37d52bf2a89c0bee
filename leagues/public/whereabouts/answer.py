"""What one entry is told. `public/_whereabouts.html` shows it."""

from dataclasses import dataclass
from typing import Literal

from leagues.core.night_details import NightDetails


@dataclass(frozen=True)
class Whereabouts:
    """Plain text, and hashable, since it is the key under which its HTML is cached."""

    headline: str
    notes: tuple[str, ...] = ()
    # The rest of these are for an entry that has a match to play or to confirm.
    match: int | None = None
    url: str = ""
    when: str = ""
    tables: tuple[int, ...] = ()
    partners: str = ""
    opponents: str = ""
    # Another of the entry's matches may be called first.
    probable: bool = False
    later: tuple[str, ...] = ()
    details: NightDetails | None = None
    # Tonight's, where `details` are those of another night.
    notice: str = ""
    # How the score of a match that is due or under way can be kept. No key is ever given here.
    scored_by: Literal["", "card", "organiser"] = ""
    # The game in play. It is a score pad only on a phone that has been let in.
    game_url: str = ""

    @property
    def in_brief(self) -> str:
        """For a score pad, which is shared between the sides."""
        more = [self.when] if self.tables else self.notes[:1]
        return " · ".join([self.headline, *more])
