"""Who is to play in a knockout, and in what order, until its director says otherwise."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import zip_longest
from random import SystemRandom

from django.db.models import F, Q, prefetch_related_objects

from leagues.competitions.services.attendance import to_be_drawn
from leagues.core.tonight import tonights_date
from leagues.formats.elimination import seed_from_pools
from leagues.knockouts.queries.bracket_state import settings_of
from leagues.models import Entry, Stage
from leagues.ranking.settings import Measure
from leagues.ranking.standings import StandingsRow
from leagues.ratings.queries.ladders import ClubRatings
from leagues.ratings.services import refresh_ratings
from leagues.standings.queries import standings_for

ORDERS = {"random": "at random", "rating": "by rating", "entered": "as entered"}


def earlier_stage(stage: Stage) -> Stage | None:
    return stage.competition.stages.filter(number__lt=stage.number).last()


def candidates(stage: Stage) -> list[Entry]:
    """Everyone who could be given a seed."""
    could = Q(places__stage=earlier_stage(stage) or stage, places__withdrawn_from=None)
    if stage.status != Stage.Status.PLANNED:
        could |= Q(places__stage=stage)
    replaced = stage.places.exclude(replaced_by=None).values("entry")
    return list(stage.competition.entries.filter(could).exclude(pk__in=replaced).distinct())


def field_of(stage: Stage) -> list[Entry]:
    """Those in the bracket, top seed first, or who would be if it started now."""
    entries = {entry.pk: entry for entry in candidates(stage)}
    places = stage.places.order_by(F("seed").asc(nulls_last=True), "entry__number")
    earlier = earlier_stage(stage)
    if stage.status != Stage.Status.PLANNED:
        order = list(places.exclude(seed=None).values_list("entry", flat=True))
    elif earlier:
        order = list(places.values_list("entry", flat=True)) or _qualifiers(stage, earlier)
    else:
        here = set(to_be_drawn(stage, tonights_date(stage.competition.club)))
        order = [entry for entry in places.values_list("entry", flat=True) if entry in here]
    return [entries[entry] for entry in order if entry in entries]


def in_order(entries: list[Entry], how: str) -> list[Entry]:
    """`how` is one of `ORDERS`."""
    if how == "rating":
        return by_rating(entries)
    if how == "random":
        return SystemRandom().sample(entries, len(entries))
    return sorted(entries, key=lambda entry: entry.number)


def level_at_the_cut(stage: Stage, field: list[Entry]) -> list[str]:
    """Those left out of the field who share a place in the earlier stage with someone in it."""
    earlier = earlier_stage(stage)
    if earlier is None:
        return []
    table, through = standings_for(earlier), {entry.pk for entry in field}
    places = {(row.division, row.rank) for row in table.rows if row.entry in through}
    left_out = (row for row in table.rows if row.entry not in through and not row.withdrawn)
    return [table.names[row.entry] for row in left_out if (row.division, row.rank) in places]


def _qualifiers(stage: Stage, earlier: Stage) -> list[int]:
    table = standings_for(earlier)
    pools = defaultdict(list)
    for row in table.rows:
        if not row.withdrawn:
            pools[row.division].append(row)

    def form(row: StandingsRow) -> tuple[float, float]:
        # Pools can differ in size, so they are compared match for match.
        played = max(row.tally.played, 1)
        score = row.score if table.measure is Measure.AVERAGE else row.score / played
        return score, row.tally.difference / played

    places = settings_of(stage).qualifiers or _usual_places(
        sum(map(len, pools.values())), len(pools)
    )
    tiers = []
    for same_place in zip_longest(*pools.values()):
        tier = sorted(filter(None, same_place), key=form, reverse=True)[:places]
        tiers.append([row.entry for row in tier])
        places -= len(tier)
    if len(pools) < 2:
        return [entry for tier in tiers for entry in tier]
    return seed_from_pools(tiers, {row.entry: row.division for row in table.rows})


def _usual_places(entrants: int, pools: int) -> int:
    """Two from each pool or, from one table, the fullest bracket that at most half will fill."""
    return 2 * pools if pools > 1 else max(1 << (entrants // 4).bit_length(), 2)


def by_rating(entries: Iterable[Entry]) -> list[Entry]:
    """The strongest first, by up-to-date ratings. Equals keep the order they were given in.

    Rosters differ in length, so each counts by its mean. Someone with no rating is average.
    """
    entries = list(entries)
    if not entries:
        return []
    club = entries[0].competition.club
    refresh_ratings(club)
    forecast = ClubRatings.of(club).forecast
    prefetch_related_objects(entries, "roster")

    def mean_skill(entry: Entry) -> float:
        players = [place.player_id for place in entry.roster.all()]
        return forecast.strength(players) / max(len(players), 1)

    return sorted(entries, key=mean_skill, reverse=True)
