"""Undoes an import. Whatever has been scored, changed or relied on since then stays."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from django.apps import apps
from django.db import transaction
from django.db.models import Model, Q, QuerySet

from leagues import models
from leagues.competitions.services.schedule import plan_of, reschedule
from leagues.core.log import log
from leagues.core.writes import club_write
from leagues.files.services.job import mark_of
from leagues.matches.services import rounds
from leagues.matches.services.matches import begun_games, discard_empty_games, settle
from leagues.models import Competition, Import, Match, MatchSide, Round, Stage, StageEntry
from scoring.actors import Actor
from scoring.engine import Refusal
from scoring.models import Game

# Few enough ids for any database to take in one query.
_CHUNK = 900


def undo_import(batch: Import, *, by: Actor) -> None:
    club, competition = batch.club, batch.competition
    if not batch.made:
        raise Refusal("That import came here in a backup, so it can no longer be undone.")
    with club_write(club):
        if not club.imports.filter(pk=batch.pk).delete()[0]:
            raise Refusal("That import has already been undone.")
        log(competition or club, by, f"Undid the import of {batch.name}.", before=batch.summary)
        _undo_results(batch, by)
        _delete_made(batch, models.NightTotal)
        _delete_made(batch, models.Adjustment)
        _delete_made(batch, Round, matches=None)
        if competition:
            unplayed = competition.stages.filter(matches=None, night_totals=None)
            unplayed.update(status=Stage.Status.PLANNED)
            _undo_entries(batch, competition, by)
            _undo_competition(batch, competition)
        _restore(batch, models.Player)
        _delete_made(batch, models.Partnership, entries=None)
        _delete_made(batch, models.Player, roster_places=None, former_places=None, seats=None)


def _made(batch: Import, model: type[Model]) -> Iterator[QuerySet[Any]]:
    ids = batch.made.get(model._meta.label, [])
    for start in range(0, len(ids), _CHUNK):
        yield model._default_manager.filter(pk__in=ids[start : start + _CHUNK])


def _delete_made(batch: Import, model: type[Model], **only_if: None) -> None:
    for rows in _made(batch, model):
        rows.filter(**only_if).delete()


def _remembered(batch: Import, model: type[Model], name: str) -> dict[int, Any]:
    """What this field held before the import, by id, where the journal knows."""
    return {
        pk: before[name]
        for label, pk, before, _ in reversed(batch.changed)
        if label == model._meta.label and name in before
    }


def _undo_results(batch: Import, by: Actor) -> None:
    touched: set[int] = set()
    for links in _made(batch, models.MatchGame):
        touched.update(links.values_list("match", flat=True))
        # A phone that opened one may have sent hands for it, or may yet.
        opened = links.filter(Q(game__scorers__isnull=False) | Q(game__held__gt=0))
        unopened = list(links.exclude(pk__in=opened).values_list("game", flat=True))
        Game.objects.filter(pk__in=unopened).delete()
        links.update(detached=True, counted=False)
    for matches in _made(batch, Match):
        scored_since = begun_games().filter(match__in=matches)
        unscored = matches.exclude(pk__in=list(scored_since.values_list("match", flat=True)))
        touched.difference_update(unscored.values_list("pk", flat=True))
        for stage in Stage.objects.filter(pk__in=unscored.values("stage")):
            with rounds.games_set_aside(stage, unscored.filter(stage=stage)):
                unscored.filter(stage=stage).delete()
    for row in _restore(batch, Match, MatchSide):
        touched.add(row.match_id if isinstance(row, MatchSide) else row.pk)
    _restore(batch, Round, models.NightTotal)
    left = list(Match.objects.select_related("stage__competition").in_bulk(touched).values())
    for match in left:
        discard_empty_games(match)
        settle(match)
    # After all are settled, so that a bracket never sees a later result without an earlier one.
    for match in left:
        match.stage.handler.after_result(match, by)
    _reopen_rounds(batch, left, by)


def _reopen_rounds(batch: Import, emptied: Iterable[Match], by: Actor) -> None:
    """Make emptied rounds playable again. Call it after their results and fields are undone."""
    ids = {match.round_id for match in emptied if plan_of(match.stage)}
    statuses = _remembered(batch, Round, "status")
    ids -= {pk for pk, status in statuses.items() if status == Round.Status.CLOSED}
    Round.objects.filter(pk__in=ids, status=Round.Status.CLOSED).exclude(
        Q(pk__in=begun_games().filter(match__round__in=ids).values("match__round"))
        | Q(matches__sides__state=MatchSide.State.FORFEIT)
    ).update(status=Round.Status.SCHEDULED)

    latest: dict[Stage, int] = {}
    for match, round_ in refitted_matches(batch):
        # The journal restored the night of the match's old round, so use its new round's.
        Match.objects.filter(pk=match.pk).update(night=round_.night_id)
        latest[match.stage] = max(latest.get(match.stage, 0), round_.number)
    for stage, number in latest.items():
        plan, running = plan_of(stage), stage.status == Stage.Status.RUNNING
        if plan and running and number >= rounds.first_unplayed_round(stage):
            reschedule(stage, afresh=True, by=by)


def refitted_matches(batch: Import) -> list[tuple[Match, Round]]:
    """The matches that fitting the schedule has put into another round, each with that round."""
    before = _remembered(batch, Match, "round_id")
    matches = Match.objects.select_related("round", "stage").in_bulk(before)
    return [(m, m.round) for pk, m in matches.items() if m.round and m.round_id != before[pk]]


def _restore(batch: Import, *kinds: type[Model], only: str = "") -> list[Any]:
    """Put back the fields that still hold what the import wrote."""
    restored = []
    for label, pk, before, marks in reversed(batch.changed):
        model = apps.get_model(label)
        row = model._default_manager.filter(pk=pk).first() if marks and model in kinds else None
        if row is None:
            continue
        fields = [name for name in before if mark_of(getattr(row, name)) == marks[name]]
        fields = [name for name in fields if only in {"", name}]
        for name in fields:
            setattr(row, name, before[name])
        if isinstance(row, Match) and not models.Night.objects.filter(pk=row.night_id).exists():
            row.night = row.round.night if row.round else Match.objects.get(pk=pk).night
        row.save(update_fields=fields)
        restored.append(row)
    return restored


def _undo_entries(batch: Import, competition: Competition, by: Actor) -> None:
    moved = {place.stage_id for place in _restore(batch, StageEntry)}
    for stage in competition.stages.all():
        in_use = {
            *competition.entries.exclude(payments=None).values_list("pk", flat=True),
            *stage.night_totals.values_list("entry", flat=True),
            *stage.adjustments.values_list("entry", flat=True),
            *_drawn(stage, begun=True),
        }
        mine = [place for rows in _made(batch, StageEntry) for place in rows.filter(stage=stage)]
        leaving = [place for place in mine if place.entry_id not in in_use]
        if not leaving and stage.pk not in moved:
            continue
        # Redraw without them. If that is refused, or they are still drawn, they stay.
        with suppress(Refusal), transaction.atomic():
            StageEntry.objects.filter(pk__in=[place.pk for place in leaving]).delete()
            stage.handler.after_field_changed(by)
            if _drawn(stage, begun=False) & {place.entry_id for place in leaving}:
                raise Refusal("They have been drawn to play.")
    _delete_made(batch, models.Entry, places=None, sides=None, payments=None)


def _drawn(stage: Stage, *, begun: bool) -> set[int]:
    sides = MatchSide.objects.filter(match__stage=stage)
    if begun:
        sides = sides.filter(match__games__in=begun_games())
    return set(sides.values_list("entries", flat=True))


def _undo_competition(batch: Import, competition: Competition) -> None:
    _delete_made(batch, Stage, matches=None, places=None)
    # Later results may rely on the rules and ranking that this import brought.
    in_play = Match.objects.filter(stage__competition=competition).exists()
    in_play |= models.NightTotal.objects.filter(stage__competition=competition).exists()
    _restore(batch, Stage, only="tie_decisions" if in_play else "")
    rounds.discard_empty_nights(competition)
    if not (competition.entries.exists() or competition.games.exists()):
        _restore(batch, Competition)
        _delete_made(batch, Competition)
