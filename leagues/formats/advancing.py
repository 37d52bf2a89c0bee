"""Where a knockout stands, worked out afresh from its seeds, results and withdrawals."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from leagues.formats import elimination
from leagues.formats.elimination import Plan, PlannedMatch, Seed, Source, Spot, Winner


@dataclass(frozen=True, slots=True)
class Result:
    """It names both sides, and counts only while the bracket brings those two together."""

    entrants: tuple[int, ...]
    winner: int | None
    """None when both were absent."""
    forfeited: bool = False


@dataclass(frozen=True, slots=True)
class Slot:
    """One side of a match. Someone who has withdrawn keeps a slot, but it counts as a bye."""

    entrant: int | None = None
    bye: bool = False

    @property
    def present(self) -> bool:
        return self.entrant is not None and not self.bye


UNDECIDED = Slot()
BYE = Slot(bye=True)


class State(StrEnum):
    WAITING = "waiting"
    READY = "ready"
    DECIDED = "decided"
    WALKOVER = "walkover"


@dataclass(frozen=True, slots=True)
class BracketMeeting:
    planned: PlannedMatch
    slots: tuple[Slot, Slot]
    state: State
    winner: Slot = UNDECIDED
    loser: Slot = UNDECIDED
    played: bool = False
    """It was decided at the table, and not by a bye, a walkover or a forfeit."""

    @property
    def entrants(self) -> tuple[int, ...]:
        return tuple(slot.entrant for slot in self.slots if slot.entrant is not None)


@dataclass(frozen=True)
class Progress:
    plan: Plan
    seeds: tuple[Slot, ...]
    """The top seed first. In a consolation, one may be undecided or may turn out to be a bye."""
    meetings: Mapping[Spot, BracketMeeting]
    """In order of play. The second final is left out once it cannot be needed."""

    @cached_property
    def seeded(self) -> tuple[int, ...]:
        return tuple(slot.entrant for slot in self.seeds if slot.entrant is not None)

    @cached_property
    def numbered(self) -> Mapping[int, BracketMeeting]:
        return {number: each for each in self.meetings.values() if (number := each.planned.number)}

    @property
    def ready(self) -> list[int]:
        return [number for number, each in self.numbered.items() if each.state is State.READY]

    @property
    def finished(self) -> bool:
        return all(each.state in {State.DECIDED, State.WALKOVER} for each in self.meetings.values())

    @property
    def champion(self) -> int | None:
        winner = list(self.meetings.values())[-1].winner
        return winner.entrant if winner.present else None

    def displaced(self, played: Mapping[int, tuple[int, ...]]) -> list[int]:
        """Of these matches, each with who played in it, those that are no longer between them."""
        meetings = self.numbered
        return sorted(
            number
            for number, entrants in played.items()
            if number not in meetings or meetings[number].entrants != entrants
        )

    def places(self) -> dict[int, int]:
        """Each entrant's final place, best first. Those who go out in one round share a place."""
        if not self.finished:
            return {}
        reached = {
            slot.entrant: (
                self.plan.shape.progress_at(spot),
                meeting.winner == slot,
                # Those who did not turn up come behind those who lost in the same round.
                slot.present and meeting.winner != BYE,
            )
            for spot, meeting in self.meetings.items()
            for slot in meeting.slots
            if slot.entrant is not None
        }
        ranked = sorted(self._placed(), key=reached.__getitem__, reverse=True)
        first_to_reach: dict[tuple[int, bool, bool], int] = {}
        # If nobody turned up to win, nobody is first.
        best = 2 if self.champion is None else 1
        for place, entrant in enumerate(ranked, start=1):
            first_to_reach.setdefault(reached[entrant], max(place, best))
        return {entrant: first_to_reach[reached[entrant]] for entrant in ranked}

    def _placed(self) -> Sequence[int]:
        """A consolation has no place, and so no prize, for those who went home instead."""
        if not self.plan.shape.consolation:
            return self.seeded
        played = {e for each in self.meetings.values() if each.played for e in each.entrants}
        return [entrant for entrant in self.seeded if entrant in played or entrant == self.champion]


def advance(
    plan: Plan,
    seeded: Sequence[int | Slot],
    results: Mapping[int, Result],
    withdrawn: Sequence[int] = (),
    under_way: Mapping[int, tuple[int, ...]] | None = None,
) -> Progress:
    """Carry everyone as far as the results take them.

    `seeded` starts with the top seed, and `withdrawn` with the first to leave. A match that
    is `under_way` between these entrants waits for its result, even if one of them has withdrawn.
    """
    left = {entrant: order for order, entrant in enumerate(withdrawn)}
    seeds = tuple(seed if isinstance(seed, Slot) else Slot(seed) for seed in seeded)
    meetings: dict[Spot, BracketMeeting] = {}

    def slot(source: Source) -> Slot:
        if isinstance(source, Seed):
            found = seeds[source.number - 1] if source.number <= len(seeds) else BYE
        else:
            feeder = meetings[source.of]
            found = feeder.winner if isinstance(source, Winner) else feeder.loser
        return Slot(found.entrant, bye=True) if found.entrant in left else found

    for spot, planned in plan.matches.items():
        if spot == elimination.SECOND_FINAL and not _may_need_second(meetings[elimination.FINAL]):
            break
        one, other = map(slot, planned.sources)
        result = results.get(planned.number) if planned.number else None
        entrants = (one.entrant, other.entrant)
        if result and result.entrants == entrants:
            meetings[spot] = _decided(planned, result)
        elif under_way and under_way.get(planned.number or 0) == entrants:
            meetings[spot] = _unplayed(planned, Slot(one.entrant), Slot(other.entrant), left)
        else:
            meetings[spot] = _unplayed(planned, one, other, left)
    return Progress(plan, seeds, meetings)


def _decided(planned: PlannedMatch, result: Result) -> BracketMeeting:
    one, other = map(Slot, result.entrants)
    if result.winner is None:
        return BracketMeeting(planned, (one, other), State.DECIDED, BYE, BYE)
    winner, loser = (one, other) if result.winner == one.entrant else (other, one)
    return BracketMeeting(planned, (one, other), State.DECIDED, winner, loser, not result.forfeited)


def _unplayed(
    planned: PlannedMatch, one: Slot, other: Slot, left: Mapping[int, int]
) -> BracketMeeting:
    if not (one.bye or other.bye):
        state = State.READY if one.present and other.present else State.WAITING
        return BracketMeeting(planned, (one, other), state)

    # Of two who have both withdrawn, the later may have gone through here and played on.
    # Sending them on keeps those later results standing.
    def priority(slot: Slot) -> tuple[bool, int]:
        return not slot.bye, -1 if slot.entrant is None else left.get(slot.entrant, 0)

    winner, loser = (one, other) if priority(one) >= priority(other) else (other, one)
    state = State.WAITING if winner == UNDECIDED else State.WALKOVER
    return BracketMeeting(planned, (one, other), state, winner, loser)


def _may_need_second(final: BracketMeeting) -> bool:
    if final.state is State.DECIDED:
        return final.winner == final.slots[1]
    return not any(slot.bye for slot in final.slots)
