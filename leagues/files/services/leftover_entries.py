"""An entry that a sheet brought in goes with its last result, and comes back with an undo."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Max

from leagues.clubs.services.players import entry_name, find_or_add_partnerships
from leagues.files.services import journal
from leagues.files.services.plan import Part, Plan
from leagues.files.services.result_rows import ResultRow
from leagues.files.services.stored_results import StoredResult
from leagues.limits import NAME_LENGTH
from leagues.models import Competition, Entry, Import, Match, NightTotal, RosterPlace, StageEntry
from scoring.engine.wording import listed

_UNUSED = dict.fromkeys(["payments", "own_fee", "adjustments", "check_ins", "former_rosters"])


def plan_leftovers(
    plan: Plan, part: Part, rows: Sequence[ResultRow], taken_out: Sequence[StoredResult]
) -> None:
    """Call it last. In a draw an entry has matches to come, so it stays."""
    if not taken_out or len(plan.parts) > 1 or part.stage.handler.has_draw:
        return
    sheets = (batch for batch in plan.history.batches if batch.pk in plan.continues)
    # A roster can come from the same workbook, and its entries stay.
    results = (b for b in sheets if journal.ids_made(b, Match) or journal.ids_made(b, NightTotal))
    left = {pk for batch in results for pk in journal.ids_made(batch, Entry)}
    left &= {entry for result in taken_out for side in result.sides for entry in side}
    removed = {match.stored.id for match in part.removed_matches if match.stored}
    left -= {entry for match in part.stored if match.id not in removed for entry in match.entry_ids}
    left -= {total.entry_id for total in {*part.totals.values()} - {*part.removed_totals}}
    left -= {entry for row in rows for entry in row.entries}
    entries = Entry.objects.filter(pk__in=left, **_UNUSED).prefetch_related("roster")
    part.leftovers = list(entries)
    if names := [entry.name for entry in part.leftovers]:
        plan.report.note(f"Left with no results, and so removed too: {listed(names)}.")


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
