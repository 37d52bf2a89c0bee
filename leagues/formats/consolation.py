"""Who plays in a consolation bracket, and on which of its lines.

For those who lose their first match, the size of the bracket follows from the main bracket's plan
alone, so play starts at once and a corrected result moves nobody else.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import StrEnum

from leagues.formats.advancing import BYE, UNDECIDED, Progress, Slot, State
from leagues.formats.assignment import cheapest_assignment
from leagues.formats.elimination import (
    THIRD_PLACE,
    Loser,
    Plan,
    PlannedMatch,
    Seed,
    Shape,
    Spot,
    plan_bracket,
    seed_order,
)
from scoring.engine import Refusal


class Takes(StrEnum):
    FIRST_LOSERS = "first_losers"
    MISSED_CUT = "missed_cut"


@dataclass(frozen=True, slots=True)
class Feed:
    """A match of the main bracket that is somebody's first. It fills one consolation seed."""

    match: PlannedMatch
    seeds: tuple[int, ...]
    """The one or two main seeds whose first match it is. At most one of them can need the place."""


def plan_consolation(seeds: int) -> Plan:
    return plan_bracket(Shape(seeds, consolation=True))


def check_single(*, double: bool) -> None:
    if double:
        raise Refusal(
            "In double elimination everyone has a second match already. "
            "For a consolation for first-match losers, choose single elimination."
        )


def feeds_of(main: Plan) -> list[Feed]:
    """One for each seed of the consolation, the top seed first.

    Those who had a bye lose a round later, so they take the top seeds and any byes. Neighbours in
    the main bracket finish at about the same time, so they are neighbours here too.
    """
    check_single(double=main.shape.double)
    if main.shape.entrants < 4:
        raise Refusal("A consolation for first-match losers needs at least 4 in the bracket.")
    feeds = [
        Feed(match, seeds)
        for match in main.numbered.values()
        if (seeds := tuple(origin.number for origin in match.origins if isinstance(origin, Seed)))
        and not _loser_plays_on(main, match.spot)
    ]
    if len(feeds) < 2:
        raise Refusal(
            f"{main.shape.entrants} are too few for both a third-place match and a consolation. "
            "Choose one of them."
        )
    late = sum(feed.match.spot.round > 1 for feed in feeds)
    lines = [seed for seed in seed_order(Shape(len(feeds)).size) if seed <= len(feeds)]
    early_first = sorted(lines, key=lambda seed: seed <= late)
    by_seed = dict(zip(early_first, feeds, strict=True))
    return [by_seed[seed] for seed in sorted(by_seed)]


def first_losers(main: Progress) -> list[Slot]:
    """The consolation's seeds as they stand: those who lost the first match that they played.

    After a walkover or a win by forfeit, the place stays open until the winner has really played.
    """
    fates: dict[int, Slot] = {}
    for spot, meeting in main.meetings.items():
        for slot in meeting.slots:
            if slot.entrant is None or slot.entrant in fates:
                continue
            if meeting.played:
                out = slot == meeting.loser and not _loser_plays_on(main.plan, spot)
                fates[slot.entrant] = slot if out else BYE
            elif slot.present and meeting.state in {State.WAITING, State.READY}:
                fates[slot.entrant] = UNDECIDED

    def seed_for(feed: Feed) -> Slot:
        own = (fates.get(main.seeded[seed - 1], BYE) for seed in feed.seeds)
        return next((slot for slot in own if slot != BYE), BYE)

    return [seed_for(feed) for feed in feeds_of(main.plan)]


def without_rematches(seeded: Sequence[int], met: Collection[frozenset[int]]) -> list[int]:
    """Move the lower seeds of the first round, as little as avoids those who have `met`."""
    size = Shape(len(seeded)).size
    lower = range(size // 2, len(seeded))
    costs = [
        [
            (frozenset({seeded[was], seeded[size - 1 - at]}) in met) * size**3 + (was - at) ** 2
            for was in lower
        ]
        for at in lower
    ]
    moved = [seeded[lower[was]] for was in cheapest_assignment(costs)]
    return [*seeded[: size // 2], *moved]


def _loser_plays_on(main: Plan, spot: Spot) -> bool:
    third_place = main.matches.get(THIRD_PLACE)
    return third_place is not None and Loser(spot) in third_place.sources
