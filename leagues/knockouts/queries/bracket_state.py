"""Reads a knockout out of the database, in a few queries however large it is."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from pydantic import BaseModel, ConfigDict, Field

from leagues.formats.advancing import Progress, Result, advance
from leagues.formats.elimination import Plan, Shape, plan_bracket
from leagues.models import Match, MatchSide, Stage

_IN_THE_MATCH = {MatchSide.State.PRESENT, MatchSide.State.FORFEIT}


class KnockoutSettings(BaseModel):
    """Kept in the stage's options, under "knockout"."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    third_place: bool = False
    second_final: bool = True
    # Where these are None, the final is like any other match.
    final_games: int | None = Field(default=None, ge=1)
    final_target: int | None = Field(default=None, ge=1)
    # How many go through from the stage before. None picks a usual number.
    qualifiers: int | None = Field(default=None, ge=2)
    # None is as many as the bracket can use.
    tables: int | None = Field(default=None, ge=1)
    game_minutes: int = Field(default=25, ge=1)


def settings_of(stage: Stage) -> KnockoutSettings:
    return KnockoutSettings.model_validate(stage.options.get("knockout", {}))


def is_paused(stage: Stage) -> bool:
    return bool(stage.options.get("paused"))


def withdrawals(stage: Stage) -> list[int]:
    """The numbers of those who have withdrawn, in the order that they left."""
    known = {number: order for order, number in enumerate(stage.options.get("withdrawals", []))}
    gone = stage.places.exclude(withdrawn_from=None).values_list("entry__number", flat=True)
    return sorted(gone, key=lambda number: known.get(number, len(known)))


def plan_for(stage: Stage, entrants: int) -> Plan:
    settings, double = settings_of(stage), stage.handler.is_double
    return plan_bracket(Shape(entrants, double, settings.third_place, settings.second_final))


class SideToAdvance(NamedTuple):
    pk: int
    entry: int | None
    state: str
    won: bool


class MatchToAdvance(NamedTuple):
    """Only what advancing needs. It runs under the lock, and `list_matches` takes twice as long."""

    pk: int
    status: str
    confirmation: str
    table: int | None
    sides: list[SideToAdvance]

    @property
    def contested(self) -> bool:
        return self.sides[0].state in _IN_THE_MATCH and self.sides[1].state in _IN_THE_MATCH

    @property
    def begun(self) -> bool:
        return self.contested and self.status != Match.Status.READY

    @property
    def winner(self) -> int | None:
        return next((side.entry for side in self.sides if side.won), None)


@dataclass(frozen=True)
class BracketState:
    """Entrants are entry ids. A replacement stands for whoever held their seed before."""

    stage: Stage
    seeded: list[int]
    withdrawn: list[int]
    """The first to leave comes first."""
    heirs: dict[int | None, int]
    matches: dict[int, MatchToAdvance]
    """By number."""

    @cached_property
    def progress(self) -> Progress:
        results = {
            number: Result(self.entrants(match), self.holder(match.winner))
            for number, match in self.matches.items()
            if self.is_final(match)
        }
        return advance(plan_for(self.stage, len(self.seeded)), self.seeded, results, self.withdrawn)

    def holder(self, entry: int | None) -> int | None:
        while entry in self.heirs:
            entry = self.heirs[entry]
        return entry

    def entrants(self, match: MatchToAdvance) -> tuple[int, ...]:
        return tuple(filter(None, (self.holder(side.entry) for side in match.sides)))

    def is_final(self, match: MatchToAdvance) -> bool:
        """A result needs confirming, unless one of its sides has since gone home."""
        if match.status != Match.Status.FINISHED or not match.contested:
            return False
        confirmed = match.confirmation == Match.Confirmation.CONFIRMED
        return confirmed or any(side.entry in self.withdrawn for side in match.sides)


def load_bracket(stage: Stage) -> BracketState:
    """The state of a knockout that has started."""
    columns = ("entry", "entry__number", "seed", "replaced_by")
    places = list(stage.places.order_by("seed").values_list(*columns))
    ids = {number: entry for entry, number, _, _ in places}
    matches: dict[int, MatchToAdvance] = {}
    of_match = ("match", "match__status", "match__confirmation", "match__table__number")
    sides = MatchSide.objects.filter(match__stage=stage).order_by("position")
    for row in sides.values_list("match__number", *of_match, "pk", "entries", "state", "won"):
        match = matches.setdefault(row[0], MatchToAdvance(row[1], row[2], row[3], row[4], []))
        match.sides.append(SideToAdvance(*row[5:]))
    return BracketState(
        stage=stage,
        seeded=[entry for entry, _, seed, heir in places if seed and not heir],
        withdrawn=[ids[number] for number in withdrawals(stage)],
        heirs={entry: heir for entry, _, _, heir in places if heir},
        matches=matches,
    )
