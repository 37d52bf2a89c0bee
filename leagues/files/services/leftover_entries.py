"""An entry that a sheet brought in goes with its last result, and comes back with an undo."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

from django.db.models import Max

from leagues.clubs.services.players import entry_name, find_or_add_partnerships
from leagues.files.services import journal
from leagues.files.services.plan import Part, Plan
from leagues.files.services.planned_matches import PlannedMatch, is_on_a_pad
from leagues.files.services.result_rows import ResultRow
from leagues.files.services.stored_results import StoredResult
from leagues.limits import NAME_LENGTH
from leagues.models import (
    Competition,
    Entry,
    Import,
    Match,
    MatchSide,
    NightTotal,
    RosterPlace,
    Stage,
    StageEntry,
)
from scoring.engine.wording import listed

# The filter for entries that the treasurer's books do not name. A check-in owes the night's fee.
NO_MONEY = dict.fromkeys(["payments", "own_fee", "named_prizes", "check_ins"])
_UNUSED = NO_MONEY | dict.fromkeys(["adjustments", "former_rosters", "pinned_table"])


def plan_leftovers(
    plan: Plan, part: Part, rows: Sequence[ResultRow], taken_out: Sequence[StoredResult]
) -> None:
    """Call it last. A league is drawn again without them. In any other draw, they stay."""
    stage = part.stage
    can_redraw = stage.handler.has_schedule and stage.status != Stage.Status.FINISHED
    if not taken_out or (stage.handler.has_draw and not can_redraw):
        return
    left = _brought_by_results(plan)
    left &= {entry for result in taken_out for side in result.sides for entry in side}
    left -= {entry for row in rows for entry in row.entries}
    left -= {total.entry_id for total in {*part.totals.values()} - {*part.removed_totals}}
    left -= {pk for pk, place in part.places.items() if place.withdrawn}
    left -= {place.replaced_by_id for place in part.places.values()}
    left -= {entry for other in plan.parts if other is not part for entry in other.places}
    planned = {match.stored.id: match for match in part.matches if match.stored}
    removed = {match.stored.id for match in part.removed_matches if match.stored}
    own = [
        planned.get(match.id) or PlannedMatch.of(stage, match)
        for match in part.stored
        if match.id not in removed and not left.isdisjoint(match.entry_ids)
    ]
    left -= {e for m in own if not (can_redraw and _is_only_drawn(m)) for s in m.sides for e in s}
    part.leftovers = list(Entry.objects.filter(pk__in=left, **_UNUSED).prefetch_related("roster"))
    if not part.leftovers:
        return
    gone = {entry.pk for entry in part.leftovers}
    dropped = [match for match in own if not gone.isdisjoint(chain(*match.sides))]
    part.removed_matches += dropped
    part.matches = [match for match in part.matches if match not in dropped]
    names = listed([entry.name for entry in part.leftovers])
    plan.report.note(f"Left with no results, and so removed too: {names}.")


def note_unnamed(plan: Plan, rows: Sequence[ResultRow]) -> None:
    """Those that the sheet has dropped, and that cannot go by themselves."""
    left = _brought_by_results(plan) - {entry for row in rows for entry in row.entries}
    left -= {entry.pk for part in plan.parts for entry in part.leftovers}
    names = [str(e) for e in plan.names.entrants if e.id in left and not e.withdrawn]
    if names and not plan.report.blocking and plan.report.removed == len(plan.report.missing):
        plan.report.note(
            f"Still entered, but no longer in the sheet: {listed(names)}. "
            "Merge an old spelling under Who plays."
        )


def _brought_by_results(plan: Plan) -> set[int]:
    """The entries that earlier versions of the sheet made. Those of a roster stay."""
    sheets = (batch for batch in plan.history.batches if batch.pk in plan.continues)
    results = (b for b in sheets if journal.ids_made(b, Match) or journal.ids_made(b, NightTotal))
    return {
        pk
        for batch in results
        for pk in {*journal.ids_made(batch, Entry)} - {*batch.made.get(journal.ROSTERED, [])}
    }


def _is_only_drawn(match: PlannedMatch) -> bool:
    """Whether it has nothing but its place in the schedule: no score, and no date of its own."""
    stored = match.stored
    assert stored
    is_scored = match.has_games or MatchSide.State.FORFEIT in match.states or is_on_a_pad(stored)
    return bool(stored.round and not is_scored and (match.vacated or not stored.postponed))


def remove_leftovers(part: Part) -> list[list[Any]]:
    """Gives the journal what it needs to make them again."""
    Entry.objects.filter(pk__in=[entry.pk for entry in part.leftovers]).delete()
    return [
        [
            *(entry.pk, entry.number, entry.team_name, [p.player_id for p in entry.roster.all()]),
            *(part.places[entry.pk].pk, part.stage.pk, part.places[entry.pk].pool),
        ]
        for entry in part.leftovers
    ]


def restore_leftovers(batch: Import, competition: Competition) -> None:
    """Under their old ids, by which the journals know them. Call it in `competition_write`."""
    club, entries = competition.club, competition.entries
    for pk, number, team, ids, place, stage, pool in batch.made.get(journal.REMOVED_ENTRIES, []):
        found, team = club.players.in_bulk(ids), team[:NAME_LENGTH]
        players = [found[each] for each in ids if each in found]
        name = entry_name(team, players)
        has_returned = entries.filter(name=name).exists() or entries.filter(pk=pk).exists()
        if has_returned or len(found) < len(ids) or not competition.stages.filter(pk=stage):
            continue
        if entries.filter(number=number).exists():
            number = entries.aggregate(last=Max("number"))["last"] + 1
        entry = Entry(pk=pk, competition=competition, number=number, team_name=team, name=name)
        if len(players) == 2:
            [entry.partnership] = find_or_add_partnerships(club, [(players[0], players[1])])
        entry.save()
        RosterPlace.objects.bulk_create(
            RosterPlace(entry=entry, player=player, position=at)
            for at, player in enumerate(players)
        )
        StageEntry.objects.create(pk=place, stage_id=stage, entry=entry, pool=pool[:NAME_LENGTH])
