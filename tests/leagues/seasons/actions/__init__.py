"""What an organiser does. An action picks what to act on, calls `season.do`, then tells the model.

It calls `need` or `season.pick`, which pass the turn to another action, before it changes anything.
"""

from tests.leagues.seasons.actions import (  # noqa: F401  Importing them lists their actions.
    absences,
    attendance,
    brackets,
    clock,
    consolation,
    draws,
    entries,
    imports,
    leaving,
    money,
    open_play,
    players,
    points,
    results,
    schedule,
    settings,
    sign_ups,
    substitutes,
    tables,
)
from tests.leagues.seasons.actions.listing import ACTIONS
from tests.leagues.seasons.actions.playing_on import play_on

__all__ = ["ACTIONS", "play_on"]
