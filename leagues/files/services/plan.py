"""All that an import will do. It is made from reads alone, shown as the preview, and then saved.

Its model instances have their new values already. Those with no id are still to be added.
"""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import Any

from django.db.models import Model

from leagues.competitions.services.fitting import Fit
from leagues.competitions.services.stages import current_stage
from leagues.core.names import name_key
from leagues.core.tonight import day_name, tonights_date
from leagues.files.reading.choices import Choices
from leagues.files.reading.name_matching import Entrant, NameMatcher
from leagues.files.reading.records import BadRow
from leagues.files.services.journal import History
from leagues.files.services.planned_matches import PlannedMatch
from leagues.files.services.report import Effect, Report, ReportLine
from leagues.formats.advancing import Progress
from leagues.matches.queries import ListedMatch, list_matches
from leagues.models import (
    Adjustment,
    Club,
    Competition,
    Entry,
    Night,
    NightTotal,
    Player,
    Stage,
    StageEntry,
    Substitution,
)
from scoring.actors import Actor

EntryKind = Competition.EntryKind


@dataclass(eq=False)
class Part:
    """One stage: what it holds now, and what the import does to it."""

    stage: Stage
    # Those that are added or changed.
    matches: list[PlannedMatch] = field(default_factory=list)
    removed_matches: list[PlannedMatch] = field(default_factory=list)
    # Points by entry and night.
    new_totals: dict[tuple[int, date], int] = field(default_factory=dict)
    removed_totals: list[NightTotal] = field(default_factory=list)
    # Those that go with their last result.
    leftovers: list[Entry] = field(default_factory=list)
    adjustments: list[Adjustment] = field(default_factory=list)
    # Someone has entered, or been given a division or a seed.
    field_changed: bool = False
    # The entries of a bracket that the import starts, best first.
    seeds: list[int] = field(default_factory=list)
    # How a bracket will stand.
    progress: Progress | None = None
    fit: Fit | None = None

    @cached_property
    def stored(self) -> list[ListedMatch]:
        return list_matches(self.stage.matches.all()) if self.stage.pk else []

    @cached_property
    def places(self) -> dict[int, StageEntry]:
        """By entry, with the new ones last."""
        return {p.entry_id: p for p in self.stage.places.all()} if self.stage.pk else {}

    @cached_property
    def totals(self) -> dict[tuple[int, date], NightTotal]:
        totals = self.stage.night_totals.select_related("night") if self.stage.pk else []
        return {(total.entry_id, total.night.date): total for total in totals}

    @cached_property
    def is_scheduled(self) -> bool:
        return self.stage.handler.has_draw and any(match.round for match in self.stored)

    @property
    def matches_written_at_once(self) -> int:
        """How many the last transaction changes one by one. The rest are only moved into place."""
        return len(self.removed_matches) + sum(bool(self.fit) or not m.is_new for m in self.matches)

    @cached_property
    def _divisions(self) -> dict[str, str]:
        return {name_key(place.pool): place.pool for place in reversed(self.places.values())}

    def division(self, written: str) -> str:
        """The spelling that came first, since "East" and "east" are one."""
        return self._divisions.setdefault(name_key(written), written)

    def enter(self, entry: int, division: str, **fields: Any) -> None:
        self.places[entry] = StageEntry(entry_id=entry, pool=self.division(division), **fields)
        self.field_changed = True


@dataclass(eq=False)
class Plan:
    club: Club
    competition: Competition | None
    parts: list[Part]
    # The club's, by name, and then the new ones.
    players: dict[str, Player]
    names: NameMatcher
    history: History
    choices: Choices
    report: Report
    file_name: str
    by: Actor
    # Nothing is scheduled or scored in the competition, so the file may say how it is played.
    is_blank: bool = False
    # Whether the file decides if players, pairs or teams are ranked.
    decides_kind: bool = False
    # Each stored row that changes, with its fields before and after.
    edits: list[tuple[Model, dict[str, Any], dict[str, Any]]] = field(default_factory=list)
    # Two players on one row of a roster.
    pairs: list[tuple[str, str]] = field(default_factory=list)
    # The new entries of a roster that came in one workbook with the results.
    rostered: list[int] = field(default_factory=list)
    # The teams that had only a name, and that a roster gives players.
    given_players: list[Entrant] = field(default_factory=list)
    fingerprints: list[str] = field(default_factory=list)
    # The earlier imports of the same sheet.
    continues: set[int] = field(default_factory=set)
    # The fingerprints of their rows that count as never imported from now on.
    dropped: list[str] = field(default_factory=list)

    @cached_property
    def today(self) -> date:
        return tonights_date(self.club)

    @cached_property
    def current(self) -> Part:
        """Where rows go that name no part."""
        assert self.competition
        stage = current_stage(self.competition) if self.competition.pk else self.parts[0].stage
        return next(part for part in self.parts if part.stage.number == stage.number)

    @cached_property
    def called_off(self) -> set[date]:
        nights = Night.objects.filter(competition=self.competition and self.competition.pk)
        return set(nights.filter(called_off=True).values_list("date", flat=True))

    @cached_property
    def substitutes(self) -> dict[tuple[date, str], Player]:
        """Those on record, by the night and the regular's name."""
        rows = Substitution.objects.select_related("night", "absent", "player")
        rows = rows.filter(night__competition=self.competition and self.competition.pk)
        return {(row.night.date, row.absent.name): row.player for row in rows}

    def check_not_called_off(self, day: date | None) -> None:
        if day and day in self.called_off:
            raise BadRow(
                f"{day_name(day)} was called off. "
                "Mend the date, or put that night back on under Matches."
            )

    @property
    def new_entrants(self) -> list[Entrant]:
        return [e for e in self.names.entrants if e.is_new and not self.entry_problem(e)]

    def player(self, name: str) -> Player:
        if name not in self.players:
            self.players[name] = Player(name=name)
        return self.players[name]

    def edit(self, row: Model, **values: object) -> bool:
        """Give a row these values. True if any of them differed."""
        after = {name: value for name, value in values.items() if getattr(row, name) != value}
        if after and row.pk:
            self.edits.append((row, {name: getattr(row, name) for name in after}, after))
        for name, value in after.items():
            setattr(row, name, value)
        return bool(after)

    def add_line(self, row: int, effect: Effect, text: str, remark: str = "") -> None:
        self.report.lines.append(ReportLine(row, effect, text, remark))

    def entry_problem(self, entrant: Entrant) -> str:
        """Why a new entry cannot be in the competition, if it cannot."""
        for_pairs = self.competition and self.competition.entry_kind == EntryKind.PARTNERSHIP
        not_a_pair = len(entrant.players) not in {0, 2}
        if for_pairs and not_a_pair and entrant.is_new and not self.decides_kind:
            return f"{entrant} is not a pair, and {self.competition} is for pairs."
        return ""

    def digest(self) -> str:
        """Equal for two plans that say and save the same."""
        digest = hashlib.sha256()
        for fact in self._facts():
            digest.update(repr(fact).encode())
        return digest.hexdigest()

    def _facts(self) -> Iterator[object]:
        report = self.report
        yield report.new_players, report.notes, report.missing, report.schedule_changes
        yield from map(tuple, report.lines)
        yield [
            (e.number, str(e), [self.player(p).pk for p in e.players]) for e in self.new_entrants
        ]
        yield [(self.players[one].pk, self.players[other].pk) for one, other in self.pairs]
        yield [(type(row), row.pk, before, after) for row, before, after in self.edits]
        for part in self.parts:
            yield part.stage.pk, part.stage.rules, part.stage.games, part.stage.decided_by
            yield part.fit, part.new_totals, [total.pk for total in part.removed_totals]
            yield [entry for entry, place in part.places.items() if not place.pk]
            for match in (*part.matches, *part.removed_matches):
                yield match.stored, match.sides, match.night, match.round, match.verdict
                for game in match.games.values():
                    seats = (sitter for side in game.lineup for sitter in side)
                    yield game.copy_of, [(who.name, who.player and who.player.pk) for who in seats]
