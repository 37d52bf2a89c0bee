"""Every change to a game, for the pages, the API and other apps alike."""

from scoring.services.games import rename_seats, start_game, start_rematch
from scoring.services.lines import record_final, record_line, set_seating, settle_clash

__all__ = [
    "record_final",
    "record_line",
    "rename_seats",
    "set_seating",
    "settle_clash",
    "start_game",
    "start_rematch",
]
