"""Undoes an import. Whatever has been scored, changed or relied on since then stays.

Its results go in one short transaction, and are then deleted out of sight. Its entries go in a
second. Its players lock the whole club, so they go in batches. The import itself goes last, so an
undo that was cut off can be done again.
"""

from collections.abc import Sequence
from contextlib import suppress

from django.db import transaction
from django.db.models import Model

from leagues import models
from leagues.core.log import log
from leagues.core.writes import check_not_over, club_write, competition_write
from leagues.files.services import hidden, sizes
from leagues.files.services.journal import REMOVED_MATCHES, ids_made, restore, rows_made
from leagues.files.services.undoing_results import Sorting, undo_results
from leagues.matches.services import rounds
from leagues.matches.services.matches import begun_games
from leagues.models import Competition, Entry, Import, Match, MatchSide, Player, Stage, StageEntry
from pitchleague.plumbing.gone import unless_gone
from scoring.actors import Actor
from scoring.engine import Refusal
from scoring.engine.wording import counted, listed

_UNDONE = "That import has already been undone."


def undo_import(batch: Import, *, by: Actor) -> str:
    """Gives a sentence about what stays, if anything does."""
    club, competition, changed, typed = batch.club, batch.competition, False, 0
    if not batch.made:
        raise Refusal("That import came here in a backup, so it can no longer be undone.")
    listed_import = club.imports.filter(pk=batch.pk)
    if not listed_import.exists():
        raise Refusal(_UNDONE)
    sizes.leave_the_server_if_large(competition)
    if competition:
        check_not_over(competition)
        with hidden.hidden_club(club) as holder, unless_gone():
            sorting = Sorting.of(batch, competition)
            remade = batch.made.get(REMOVED_MATCHES, [])
            sizes.check_tables_can_wait(len(sorting.emptied) + len(remade))
            with transaction.atomic():
                changed = undo_results(batch, competition, sorting, holder, by)
            typed = sorting.typed_since
        with competition_write(competition):
            changed |= _undo_entries(batch, competition, by)
    changed |= _delete_people(batch, models.Partnership, entries=None)
    changed |= _delete_people(batch, Player, roster_places=None, former_places=None, seats=None)
    with club_write(club):
        if not listed_import.only("pk").delete()[0]:
            raise Refusal(_UNDONE)
        log(competition or club, by, f"Undid the import of {batch.name}.", before=batch.summary)
        if competition:
            changed |= _undo_competition(batch, competition)
        changed |= bool(restore(batch, Player))
        staying = _what_stays(batch, typed)
        if staying and not changed:
            raise Refusal(
                f"Nothing of {batch.name} can be undone. {staying} Undo later imports first."
            )
    return staying


def _what_stays(batch: Import, typed: int) -> str:
    kind = Competition.EntryKind(batch.competition.entry_kind).label if batch.competition else ""
    people = {str(kind).removesuffix("s"): Entry, "player": Player}
    left = {noun: rows_made(batch, model).count() for noun, model in people.items()}
    kept = [counted(count, noun) for noun, count in left.items() if count]
    sentences = [f"Kept, for results or payments since: {listed(kept)}."] if kept else []
    if typed:
        sentences.insert(0, f"Kept, as typed since: {counted(typed, 'score')}.")
    return " ".join(sentences)


def _delete_made(batch: Import, model: type[Model], **only_if: None) -> bool:
    return rows_made(batch, model).filter(**only_if).delete()[0] > 0


def _delete_people(batch: Import, model: type[Model], **only_if: None) -> bool:
    def delete(ids: Sequence[int]) -> None:
        with club_write(batch.club):
            model._default_manager.filter(pk__in=ids, **only_if).delete()

    unused = list(rows_made(batch, model).filter(**only_if).values_list("pk", flat=True))
    hidden.in_batches(unused, delete, largest=hidden.FIRST_BATCH)
    return bool(unused)


def _undo_entries(batch: Import, competition: Competition, by: Actor) -> bool:
    moved = {place.stage_id for place in restore(batch, StageEntry)}
    changed, made = bool(moved), set(ids_made(batch, StageEntry))
    for stage in competition.stages.all():
        places = dict(stage.places.values_list("pk", "entry"))
        if made.isdisjoint(places) and stage.pk not in moved:
            continue
        in_use = {
            *competition.entries.exclude(payments=None).values_list("pk", flat=True),
            *stage.night_totals.values_list("entry", flat=True),
            *stage.adjustments.values_list("entry", flat=True),
            *_drawn(stage, begun=True),
        }
        leaving = {pk: entry for pk, entry in places.items() if pk in made and entry not in in_use}
        if not leaving and stage.pk not in moved:
            continue
        # Redraw without them. If that is refused, or they are still drawn, they stay.
        with suppress(Refusal), transaction.atomic():
            StageEntry.objects.filter(pk__in=leaving).delete()
            stage.handler.after_field_changed(by)
            if not _drawn(stage, begun=False).isdisjoint(leaving.values()):
                raise Refusal("They have been drawn to play.")
            changed = True
    return _delete_made(batch, Entry, places=None, sides=None, payments=None) or changed


def _drawn(stage: Stage, *, begun: bool) -> set[int]:
    sides = MatchSide.objects.filter(match__stage=stage)
    if begun:
        sides = sides.filter(match__games__in=begun_games())
    return set(sides.order_by().values_list("entries", flat=True).distinct())


def _undo_competition(batch: Import, competition: Competition) -> bool:
    changed = _delete_made(batch, Stage, matches=None, places=None)
    # Later results may rely on the rules and ranking that this import brought.
    in_play = Match.objects.filter(stage__competition=competition).exists()
    in_play |= models.NightTotal.objects.filter(stage__competition=competition).exists()
    changed |= bool(restore(batch, Stage, only={"tie_decisions"} if in_play else ()))
    rounds.discard_empty_nights(competition)
    if not in_play:
        restore(batch, Competition, only={"template"})
    if not (competition.entries.exists() or competition.games.exists()):
        restore(batch, Competition)
        changed |= _delete_made(batch, Competition)
    return changed
