"""Reads who plays in a consolation, and shows it with its main bracket."""

from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from itertools import combinations, groupby

from leagues.competitions.services.stages import consolation_of
from leagues.formats.advancing import UNDECIDED, Slot, advance
from leagues.formats.consolation import (
    Takes,
    feeds_of,
    first_losers,
    plan_consolation,
    without_rematches,
)
from leagues.formats.elimination import seed_from_pools
from leagues.knockouts import queries
from leagues.knockouts.drawing.boxes import Bracket, awaited_from
from leagues.models import Entry, MatchSide, Stage
from leagues.standings.queries import standings_for
from scoring.engine import Refusal

NAME = "Consolation"


def with_consolation(stage: Stage, bracket: Bracket) -> Bracket:
    """The stage's bracket, with the consolation that it has or would have if it started now."""
    if bracket.consolation or not queries.settings_of(stage).consolation:
        return bracket
    if started := consolation_of(stage.competition):
        return replace(bracket, consolation=queries.bracket_of(started))
    with suppress(Refusal):  # The director's page says why, and so does starting.
        return replace(bracket, consolation=_preview(stage, bracket))
    return bracket


def why_not(main: Stage, bracket: Bracket) -> str:
    """What stops the chosen consolation from starting with this field, if anything does."""
    try:
        if queries.settings_of(main).consolation and not bracket.consolation:
            _preview(main, bracket)
    except Refusal as refusal:
        return str(refusal)
    return ""


def _preview(main: Stage, bracket: Bracket) -> Bracket:
    """The consolation of a `bracket` that has not started."""
    seeds: list[Slot]
    if queries.settings_of(main).consolation is Takes.FIRST_LOSERS:
        seeds, awaited = first_losers(bracket.progress), awaited_from(bracket.progress)
    else:
        seeds, awaited = list(map(Slot, flight_seeds(main, bracket.progress.seeded))), {}
    plan = plan_consolation(len(seeds))
    return replace(
        bracket,
        title=f"{main.competition}: {NAME}",
        progress=advance(plan, seeds, {}, _left_out_ids(main)),
        plays=dict.fromkeys(plan.numbered, queries.unplayed(main, main.games)),
        awaited=awaited,
    )


def usual_takes(main: Stage) -> Takes:
    """Those who miss the cut if there are two of them, and otherwise first-match losers."""
    missed = _missed_the_cut(main, [entry.pk for entry in queries.field_of(main)])
    return Takes.MISSED_CUT if len(missed) > 1 else Takes.FIRST_LOSERS


def flight_seeds(main: Stage, through: Collection[int]) -> list[int]:
    """Those who missed the cut, best first. Any who are left out come last, where they are byes."""
    earlier, missed = queries.earlier_stage(main), _missed_the_cut(main, through)
    if earlier is None or len(missed) < 2:
        raise Refusal(
            "Fewer than two miss the cut, so they cannot have a consolation. "
            "Let fewer through, or have it for first-match losers."
        )
    gone = missed & set(_left_out_ids(main))
    table = standings_for(earlier)
    rows = [row for row in table.rows if row.entry in missed]
    rows.sort(key=lambda row: (row.entry in gone, row.rank, -table.score_a_match(row)))
    by_place = groupby(rows, lambda row: (row.entry in gone, row.rank))
    tiers = [[row.entry for row in tier] for _, tier in by_place]
    pool_of = {row.entry: row.division for row in rows}
    if len(set(pool_of.values())) > 1:
        seeded = seed_from_pools(tiers, pool_of)
    else:
        seeded = [entry for tier in tiers for entry in tier]
    return without_rematches(seeded, _who_met(earlier, missed - gone))


def candidates(main: Stage) -> list[Entry]:
    """Those who are in the consolation or may yet be, and any who have been left out."""
    entries = main.competition.entries.all()
    stage = consolation_of(main.competition)
    if queries.settings_of(main).consolation is not Takes.FIRST_LOSERS:
        through = [entry.pk for entry in queries.field_of(main)]
        ids = set(queries.load_bracket(stage).progress.seeded if stage else ())
        ids = ids or _missed_the_cut(main, through)
    elif stage is None:
        ids = {entry.pk for entry in queries.field_of(main)}
    else:
        state = queries.load_bracket(main)
        progress, own = state.progress, queries.load_bracket(stage, state).progress
        ids = set(own.seeded) | {
            progress.seeded[seed - 1]
            for feed, slot in zip(feeds_of(progress.plan), own.seeds, strict=True)
            for seed in feed.seeds
            if slot == UNDECIDED
        }
        ids -= set(state.withdrawn)
    left_out = queries.left_out(main)
    return [entry for entry in entries if entry.pk in ids or entry.number in left_out]


def _left_out_ids(main: Stage) -> list[int]:
    entries = main.competition.entries.filter(number__in=queries.left_out(main))
    return list(entries.values_list("pk", flat=True))


def _missed_the_cut(main: Stage, through: Collection[int]) -> set[int]:
    if (earlier := queries.earlier_stage(main)) is None:
        return set()
    staying = earlier.places.filter(withdrawn_from=None).values_list("entry", flat=True)
    replaced = main.places.exclude(replaced_by=None).values_list("entry", flat=True)
    return set(staying) - {*through, *replaced}


def _who_met(stage: Stage, among: set[int]) -> set[frozenset[int]]:
    sides = MatchSide.objects.filter(match__stage=stage, match__games__counted=True)
    by_match = defaultdict(set)
    for match, entry in sides.values_list("match", "entries"):
        by_match[match].add(entry)
    return {frozenset(two) for own in by_match.values() for two in combinations(own & among, 2)}
