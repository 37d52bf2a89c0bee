"""The start of a tournament: check-in, partners drawn blind, and pools."""

from collections.abc import Sequence
from datetime import date
from random import SystemRandom
from string import ascii_uppercase

from leagues.competitions.services.attendance import check_in, check_out, ticks, to_be_drawn
from leagues.competitions.services.entries import add_entries
from leagues.competitions.services.schedule import Plan, make_schedule
from leagues.core.log import log
from leagues.core.rosters import Roster
from leagues.core.tonight import tonights_date
from leagues.core.writes import competition_write
from leagues.formats.round_robin import snake_pools
from leagues.matches.services.rounds import discard_unplayed_rounds, first_unplayed_round
from leagues.models import Competition, Entry, Stage
from scoring.actors import Actor
from scoring.engine import Refusal


def draw_partners(competition: Competition, names: Sequence[str], *, by: Actor) -> list[Entry]:
    """Pair these people at random and enter the pairs."""
    if competition.entry_kind != Competition.EntryKind.PARTNERSHIP:
        raise Refusal(f"{competition} is not played in pairs, so there are no partners to draw.")
    if len(names) % 2:
        raise Refusal(f"{len(names)} players leave one without a partner. Add or take out a name.")
    hat = SystemRandom().sample(names, len(names))
    rosters = [Roster(pair) for pair in zip(hat[::2], hat[1::2], strict=True)]
    with competition_write(competition):
        entries = add_entries(competition, rosters, by=by)
        log(competition, by, f"Drew partners blind for {len(names)} players.")
        today = tonights_date(competition.club)
        # They are plainly here, but a first tick would leave out everyone who has none.
        if any(ticks(competition, today).values()):
            check_in(competition, today, [entry.pk for entry in entries])
    return entries


def take_register(competition: Competition, here: Sequence[Entry], *, by: Actor) -> None:
    """Check these in for today, and mark everyone else away."""
    today = tonights_date(competition.club)
    with competition_write(competition):
        check_in(competition, today, [entry.pk for entry in here])
        for entry in competition.entries.exclude(pk__in=[entry.pk for entry in here]):
            check_out(entry, today, by=by)


def deal_pools(seeded: Sequence[Entry], count: int) -> dict[str, list[Entry]]:
    """Snake the entries, best first, into pools named Pool A, Pool B and so on."""
    pools = snake_pools(range(len(seeded)), count)
    labels = ascii_uppercase if count <= len(ascii_uppercase) else range(1, count + 1)
    return {
        f"Pool {label}": [seeded[at] for at in pool]
        for label, pool in zip(labels, pools, strict=False)
    }


def start_pools(stage: Stage, seeded: Sequence[int], count: int, *, day: date, by: Actor) -> None:
    """Deal those who are here, given by id, into pools, and put every round on one day.

    Anyone who is not here counts as withdrawn, and can be brought back.
    """
    competition = stage.competition
    with competition_write(competition):
        stage.refresh_from_db()
        if first_unplayed_round(stage) > 1:
            raise Refusal("Play has begun, so the pools stay. Change one under Who plays.")
        if sorted(seeded) != sorted(to_be_drawn(stage, tonights_date(competition.club))):
            raise Refusal("Who is here has changed since that preview. Look again, then start.")
        discard_unplayed_rounds(stage)
        entries = competition.entries.in_bulk(seeded)
        pools = deal_pools([entries[entry] for entry in seeded], count)
        pool_of = {entry.pk: name for name, pool in pools.items() for entry in pool}
        seeds = {entry: seed for seed, entry in enumerate(seeded, start=1)}
        smallest = next(reversed(pools))
        places = list(stage.places.all())
        for place in places:
            place.seed = seeds.get(place.entry_id)
            place.pool = pool_of.get(place.entry_id, smallest)
            place.withdrawn_from = None if place.seed else 1
        stage.places.bulk_update(places, ["seed", "pool", "withdrawn_from"])
        log(competition, by, "Dealt the pools.")
        make_schedule(stage, Plan(first_night=day, rounds_a_night=None), by=by)
