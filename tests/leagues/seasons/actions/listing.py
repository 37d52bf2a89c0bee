"""The list of actions, and the kinds of competition that each suits."""

from collections.abc import Callable
from typing import NamedTuple

DRAWN = ("swiss", "partners")
ROUNDS = ("schedule", *DRAWN)
TABLES = (*ROUNDS, "open")
ALL = (*TABLES, "bracket")


class Action(NamedTuple):
    run: Callable
    kinds: tuple = ALL
    # How many turns it gets, for each one of a usual action.
    weight: int = 1
    # The action that gives it something to act on.
    follows: "Action | None" = None

    @property
    def name(self):
        return self.run.__name__


ACTIONS = []


def action(*kinds, weight=1, follows=None):
    def listed(run):
        earlier = next((each for each in ACTIONS if each.run is follows), None)
        ACTIONS.append(Action(run, kinds or ALL, weight, earlier))
        return run

    return listed
