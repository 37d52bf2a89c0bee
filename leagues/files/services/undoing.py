"""Undoes an import. Whatever has been scored, changed or relied on since then stays.

Its results go in one short transaction, and are then deleted out of sight. Its entries go in a
second. Its players lock the club's row, so they go in batches. The import itself goes last, so an
undo that was cut off can be done again. No step locks the club's other competitions.
"""

from collections.abc import Sequence
from contextlib import suppress

from django.db import transaction
from django.db.models import F, Model, Q

from leagues.core.log import log
from leagues.core.writes import (
    check_not_over,
    competition_write,
    keep_results_version,
    lock_club,
    mark_results_changed,
)
from leagues.files.services import hidden, journal, sizes
from leagues.files.services.journal import ids_made, rows_made
from leagues.files.services.leftover_entries import NO_MONEY
from leagues.files.services.undoing_results import ImportedResults, undo_results
from leagues.matches.services import rounds
from leagues.matches.services.matches import begun_games
from leagues.models import (
    Competition,
    Entry,
    Import,
    Match,
    MatchSide,
    NightTotal,
    Partnership,
    Player,
    Purse,
    RosterPlace,
    Seat,
    Stage,
    StageEntry,
    Substitution,
)
from pitchleague.plumbing.gone import unless_gone
from scoring.actors import Actor
from scoring.engine import Refusal
from scoring.engine.wording import counted, listed

_UNDONE = "That import has already been undone."
_UNUSED_PLAYER = dict.fromkeys(
    ["roster_places", "former_places", "seats", "payments", "absences", "asks"]
)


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
            results = ImportedResults.of(batch, competition)
            remade = batch.made.get(journal.REMOVED_MATCHES, [])
            sizes.check_tables_can_wait(len(results.emptied) + len(remade))
            changed = undo_results(batch, competition, results, holder, by)
            typed = results.typed_since
        with competition_write(competition):
            changed |= _undo_rosters(batch, competition)
            changed |= _undo_entries(batch, competition, by)
    changed |= _delete_people(batch, Partnership, entries=None)
    changed |= _delete_people(batch, Player, **_UNUSED_PLAYER)
    with competition_write(competition) if competition else transaction.atomic():
        lock_club(club)
        mark_results_changed(club.pk)
        if not listed_import.only("pk").delete()[0]:
            raise Refusal(_UNDONE)
        log(competition or club, by, f"Undid the import of {batch.name}.", before=batch.summary)
        if competition:
            changed |= _undo_competition(batch, competition)
        changed |= bool(journal.restore(batch, Player))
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
    sentences = [f"Kept, as in use since: {listed(kept)}."] if kept else []
    if empty := rows_made(batch, Competition).filter(entries=None).first():
        sentences.append(f"{empty} stays, with its fees, notices and nights.")
    if typed:
        sentences.insert(0, f"Kept, as typed since: {counted(typed, 'score')}.")
    return " ".join(sentences)


def _delete_made(batch: Import, model: type[Model], **only_if: None) -> bool:
    return rows_made(batch, model).filter(**only_if).delete()[0] > 0


def _delete_people(batch: Import, model: type[Model], **only_if: None) -> bool:
    rows = model._default_manager.filter(**only_if)
    if model is Player:  # Someone who has agreed to sit in has no seat until the game starts.
        rows = rows.exclude(pk__in=Substitution.objects.values("player"))
        rows = rows.exclude(pk__in=Substitution.objects.values("absent"))
        rows = rows.exclude(is_substitute=True)

    def delete(ids: Sequence[int]) -> None:
        lock_club(batch.club)
        rows.filter(pk__in=ids).delete()

    unused = list(rows.filter(pk__in=rows_made(batch, model)).values_list("pk", flat=True))
    hidden.in_batches(unused, delete, largest=hidden.FIRST_BATCH)
    return bool(unused)


def _undo_rosters(batch: Import, competition: Competition) -> bool:
    """Take back the players that it gave to teams, unless they have sat down or paid since."""
    places = rows_made(batch, RosterPlace)
    seated = Seat.objects.filter(link__competition=competition).values("player")
    in_use = places.filter(Q(player__in=seated) | Q(player__payments__entry=F("entry")))
    entries = {*places.values_list("entry", flat=True)} - {*in_use.values_list("entry", flat=True)}
    places.filter(entry__in=entries).delete()
    return bool(competition.entries.filter(pk__in=entries).update(partnership=None))


def _undo_entries(batch: Import, competition: Competition, by: Actor) -> bool:
    moved = {place.stage_id for place in journal.restore(batch, StageEntry)}
    changed, made = bool(moved), set(ids_made(batch, StageEntry))
    no_money = list(competition.entries.filter(**NO_MONEY).values_list("pk", flat=True))
    for stage in competition.stages.all():
        places = dict(stage.places.values_list("pk", "entry"))
        if made.isdisjoint(places) and stage.pk not in moved:
            continue
        in_use = {
            *set(places.values()).difference(no_money),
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
    return _delete_made(batch, Entry, places=None, sides=None, **NO_MONEY) or changed


def _drawn(stage: Stage, *, begun: bool) -> set[int]:
    sides = MatchSide.objects.filter(match__stage=stage)
    if begun:
        sides = sides.filter(match__games__in=begun_games())
    return set(sides.order_by().values_list("entries", flat=True).distinct())


def _undo_competition(batch: Import, competition: Competition) -> bool:
    changed = _delete_made(batch, Stage, matches=None, places=None)
    # Later results may rely on the rules and ranking that this import brought.
    in_play = Match.objects.filter(stage__competition=competition).exists()
    in_play |= NightTotal.objects.filter(stage__competition=competition).exists()
    changed |= bool(journal.restore(batch, Stage, only={"tie_decisions"} if in_play else ()))
    rounds.discard_empty_nights(competition)
    if not in_play:
        journal.restore(batch, Competition, only={"template"})
    if not (competition.entries.exists() or competition.games.exists()):
        journal.restore(batch, Competition)
        if not Purse.objects.filter(competition=competition).exists():
            keep_results_version(competition)
            changed |= _delete_made(batch, Competition, notices=None, nights=None)
    return changed
