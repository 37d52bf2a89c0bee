"""The one transaction that makes an import visible: it moves the hidden rows, and saves the rest.

The club is locked last, so that on PostgreSQL its other competitions hardly wait.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from django.db.models import F, Max, Model, QuerySet

from leagues.clubs.services.clubs import create_club
from leagues.clubs.services.players import find_or_add_partnerships
from leagues.competitions.services.fitting import save_fit
from leagues.competitions.services.unfitting import snapshot_of
from leagues.core.agreeing import agreeing_to
from leagues.core.log import log
from leagues.core.writes import competition_write, mark_results_changed, save_fields
from leagues.files.services import hidden, journal
from leagues.files.services.filling import Filler
from leagues.files.services.leftover_entries import remove_leftovers
from leagues.files.services.plan import Part, Plan
from leagues.files.services.scheduling import arrival_id
from leagues.files.services.staging import Staged
from leagues.formats.consolation import Takes
from leagues.knockouts.advancing import advance_bracket
from leagues.knockouts.consolation.services import seed_flight
from leagues.knockouts.queries import main_of, settings_of
from leagues.knockouts.services import set_seeds, start_bracket
from leagues.matches.services.lineups import reseat
from leagues.matches.services.rounds import discard_empty_nights, nights_on
from leagues.models import (
    Adjustment,
    Club,
    Competition,
    Entry,
    Import,
    Match,
    MatchGame,
    NightTotal,
    Partnership,
    Player,
    RosterPlace,
    Round,
    Stage,
    StageEntry,
)
from pitchleague.plumbing.inserts import insert, update


class Publisher:
    """In one transaction, call `save_competition`, lock the club, and call `save_club`."""

    def __init__(self, plan: Plan, staged: Staged) -> None:
        self.plan, self.staged = plan, staged
        self.made: defaultdict[str, list[Any]] = defaultdict(list)
        self.changed = [journal.change(type(row), row.pk, a, b) for row, a, b in plan.edits]
        # These go through every row, so they are worked out before the transaction.
        self.summary = plan.report.summary
        self.absences = {p: [m for m in p.matches if m.has_absence] for p in plan.parts}
        self.fillers = {part: Filler(plan, staged, part, self.changed) for part in plan.parts}
        self._note(Player, [player.pk for player in staged.players])
        self._note(Entry, staged.entries.values())
        self._note(Match, staged.matches.values())
        self._note(MatchGame, staged.games.values())
        self.made[journal.CONTINUES] = sorted(plan.continues)
        self.made[journal.DROPPED] = plan.dropped
        self.made[journal.ROSTERED] = list(map(staged.entry, plan.rostered))

    def save_competition(self) -> None:
        plan, staged = self.plan, self.staged
        hidden.keep_alive(staged.holder)
        if not plan.competition:
            return
        with competition_write(plan.competition):
            self.made[journal.SCHEDULES] = [
                [part.stage.pk, snapshot_of(part.stage)]
                for part in plan.parts
                if part.fit and (part.fit.fitted.moved or part.leftovers) and part.is_scheduled
            ]
            self._save_edits(of_players=False)
            self._move_rows(staged.competition, plan.competition)
            self._give_players()
            for part in plan.parts:
                self._save_part(part)
            discard_empty_nights(plan.competition)
        hidden.check_references()

    def save_club(self) -> Import:
        plan, holder, competition = self.plan, self.staged.holder, self.plan.competition
        club = plan.club if plan.club.pk else _found(plan.club)
        if competition and self.staged.is_new_competition:
            save_fields(competition, club=club)
            self._note(Competition, [competition.pk])
        holder.players.update(club=club)
        holder.changes.update(club=club)
        self._save_edits(of_players=True)
        self._save_partnerships(club)
        mark_results_changed(club.pk)
        saved = club.imports.create(
            competition=competition,
            name=plan.file_name,
            summary=self.summary,
            by=plan.by.label,
            fingerprints=plan.fingerprints,
            made=self.made,
            changed=self.changed,
            answers=plan.report.reading.answers,
        )
        log(competition or club, plan.by, f"Imported {saved.name}.", after=saved.summary)
        return saved

    def _note(self, model: type[Model], ids: Iterable[int]) -> None:
        self.made[model._meta.label] += ids

    def _note_all(self, rows: QuerySet[Any]) -> None:
        noted = self.made[rows.model._meta.label]
        noted += sorted(set(rows.values_list("pk", flat=True)).difference(noted))

    def _save_edits(self, *, of_players: bool) -> None:
        alike = defaultdict(list)
        for row, _, after in self.plan.edits:
            if isinstance(row, Player) == of_players:
                alike[type(row), tuple(after)].append([*(getattr(row, n) for n in after), row.pk])
            if isinstance(row, NightTotal) and not of_players:
                self.made[journal.POINTS].append([row.pk, row.points])
        for (model, names), rows in alike.items():
            update(model, names, rows)

    def _move_rows(self, source: Competition, competition: Competition) -> None:
        """Games of matches that exist are counted later, when they are given their match."""
        if source is not competition:
            source.entries.update(competition=competition)
            _merge(source.nights.all(), competition.nights.all(), "date", [Match, Round])
            _merge(source.tables.all(), competition.tables.all(), "number", [Match, MatchGame])
            source.nights.update(competition=competition)
            source.tables.update(competition=competition)
        for part, stand_in in self.staged.stages.items():
            stage = part.stage
            if stand_in is stage:
                self._note(Round, stage.rounds.values_list("pk", flat=True))
                if source is not competition or stage.number > 1:
                    self._note(Stage, [stage.pk])
                    save_fields(stage, competition=competition)
                continue
            _merge(stand_in.rounds.all(), stage.rounds.all(), "number", [Match])
            self._note(Round, stand_in.rounds.values_list("pk", flat=True))
            stand_in.rounds.update(stage=stage)
            last = stage.matches.aggregate(last=Max("number"))["last"] or 0
            stand_in.matches.update(stage=stage, number=F("number") + last)
        moved = {} if source is competition else {"competition": competition}
        source.games.update(counted=True, **moved)

    def _give_players(self) -> None:
        teams, players = self.plan.given_players, self.plan.players
        rows = ((e.id, players[name].pk, at) for e in teams for at, name in enumerate(e.players))
        if teams:
            self._note(RosterPlace, insert(RosterPlace(), ("entry", "player", "position"), rows))
            opened = Match.objects.filter(status=Match.Status.READY).exclude(games=None)
            for match in opened.filter(sides__entries__in=[e.id for e in teams]).distinct():
                reseat(match)

    def _save_part(self, part: Part) -> None:
        plan, stage, matches, filler = (
            self.plan,
            part.stage,
            self.staged.matches,
            self.fillers[part],
        )
        self._save_places(part)
        self.made[journal.REMOVED_MATCHES] += filler.remove()
        stage.places.filter(entry__in=part.leftovers).delete()
        if part.seeds:
            self._start_bracket(part)
        filler.fill()
        self.made[journal.ABSENCES] += [
            [matches[match], match.states] for match in self.absences[part]
        ]
        if part.fit:
            ids = {arrival_id(n): matches[match] for n, match in enumerate(part.matches)}
            self._note(Round, save_fit(stage, part.fit, ids, self.staged.entries, by=plan.by))
        elif part.field_changed and not part.seeds:
            stage.handler.after_field_changed(plan.by)
        # All of a bracket or a schedule that the import starts is its own.
        if part.seeds or (part.fit and part.matches and not part.stored):
            self._note_all(stage.matches.all())
            self._note_all(stage.rounds.all())
        if part.seeds:
            self._note_all(stage.places.all())
        if not stage.handler.is_bracket and (filler.stored or (part.fit and part.matches)):
            self._close_finished_rounds(stage)
        self._save_totals(part)
        self.made[journal.REMOVED_ENTRIES] += remove_leftovers(part)

    def _save_places(self, part: Part) -> None:
        entry, new = self.staged.entry, [place for place in part.places.values() if not place.pk]
        for place in new:
            place.stage, place.entry_id = part.stage, entry(place.entry_id)
            place.replaced_by_id = place.replaced_by_id and entry(place.replaced_by_id)
        # A consolation takes its entries as its main bracket advances.
        StageEntry.objects.bulk_create([] if part.stage.handler.is_consolation else new)
        for adjustment in part.adjustments:
            adjustment.stage, adjustment.entry_id = part.stage, entry(adjustment.entry_id)
        self._note(Adjustment, [a.pk for a in Adjustment.objects.bulk_create(part.adjustments)])
        self._note(StageEntry, [place.pk for place in new if place.pk])

    def _start_bracket(self, part: Part) -> None:
        stage, by = part.stage, self.plan.by
        seeds = list(map(self.staged.entry, part.seeds))
        # Seeding may take the stage's places away, and gives no seed to those who were replaced.
        replaced = [place for place in part.places.values() if place.replaced_by_id]
        stage.places.filter(entry__in=[place.entry_id for place in replaced]).delete()
        if not stage.handler.is_consolation:
            entries = stage.competition.entries.in_bulk(seeds)
            set_seeds(stage, [entries[pk] for pk in seeds], by=by)
            with agreeing_to(None):  # The file says who is in it, whoever has signed up.
                start_bracket(stage, day=part.matches[0].night if part.matches else None, by=by)
        elif settings_of(main_of(stage)).consolation is Takes.MISSED_CUT:
            seed_flight(stage, seeds)
            advance_bracket(stage, by=by)
        for place in replaced:
            place.pk = None
        StageEntry.objects.bulk_create(replaced, ignore_conflicts=True)

    def _close_finished_rounds(self, stage: Stage) -> None:
        """So that the next round to play is the first that the file did not fill."""
        filled = stage.rounds.filter(status=Round.Status.SCHEDULED, matches__games__counted=True)
        unfinished = stage.matches.exclude(status=Match.Status.FINISHED).exclude(round=None)
        ids = set(filled.exclude(pk__in=unfinished.values("round")).values_list("pk", flat=True))
        before, after = {"status": Round.Status.SCHEDULED}, {"status": Round.Status.CLOSED}
        stage.rounds.filter(pk__in=ids).update(**after)
        self.changed += [journal.change(Round, pk, {**before}, {**after}) for pk in sorted(ids)]

    def _save_totals(self, part: Part) -> None:
        stage = part.stage
        self.made[journal.REMOVED_TOTALS] += [
            [stage.pk, total.entry_id, total.night.date.isoformat(), total.points]
            for total in part.removed_totals
        ]
        NightTotal.objects.filter(pk__in=[total.pk for total in part.removed_totals]).delete()
        if not part.new_totals:
            return
        nights = nights_on(stage.competition, (day for _, day in part.new_totals))
        ids = insert(
            NightTotal(stage=stage),
            ("entry", "night", "points"),
            (
                (self.staged.entry(entry), nights[day].pk, points)
                for (entry, day), points in part.new_totals.items()
            ),
        )
        self._note(NightTotal, ids)
        self.made[journal.POINTS] += zip(ids, part.new_totals.values(), strict=True)

    def _save_partnerships(self, club: Club) -> None:
        plan, players = self.plan, self.plan.players
        entrants = [e for e in plan.names.entrants if e.id in self.staged.entries]
        entrants += plan.given_players
        entrants = [entrant for entrant in entrants if len(entrant.players) == 2]
        names = [*(entrant.players for entrant in entrants), *plan.pairs]
        if not names:
            return
        last = club.partnerships.aggregate(last=Max("pk"))["last"] or 0
        pairs = find_or_add_partnerships(club, [(players[a], players[b]) for a, b in names])
        self._note(Partnership, {pair.pk for pair in pairs if pair.pk > last})
        entries = (self.staged.entry(entrant.id) for entrant in entrants)
        update(Entry, ("partnership",), zip((pair.pk for pair in pairs), entries, strict=False))


def _found(club: Club) -> Club:
    return create_club(
        club.name, owner=None, slug=club.slug, time_zone=club.time_zone, visibility=club.visibility
    )


def _merge(
    hidden_rows: QuerySet[Any], rows: QuerySet[Any], key: str, users: list[type[Model]]
) -> None:
    """Where the competition has a row with the same key, use that in place of the hidden one."""
    own = dict(hidden_rows.values_list(key, "pk"))
    found = rows.values_list(key, "pk") if own else []
    if twins := [(pk, own[value]) for value, pk in found if value in own]:
        field = rows.model._meta.model_name
        for model in users:
            update(model, (field,), twins, by=field)
        hidden_rows.filter(pk__in=[pk for _, pk in twins]).delete()
