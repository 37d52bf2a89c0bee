"""What the steps of one import share: its journal, and saving the people that it finds."""

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.db.models import Max, Model, QuerySet

from leagues import models
from leagues.clubs.services.players import find_or_add_players
from leagues.competitions.services.entries import create_entries
from leagues.core.rosters import Roster
from leagues.core.tonight import tonights_date
from leagues.core.writes import save_fields
from leagues.files.reading.choices import Choices
from leagues.files.reading.name_matching import Entrant, NameMatcher
from leagues.files.services.report import Effect, Report, ReportLine
from leagues.models import Club, Competition, Match, Player, Round, Stage, StageEntry
from scoring.actors import Actor

IMPORTED_BEFORE = "An earlier import brought it."

EntryKind = Competition.EntryKind
# Called with the step's name, the matches done so far, and the total.
Progress = Callable[[str, int, int], None]


class Journal:
    """An import's record of what it did, for undoing it and for recognising its rows later.

    Start it while holding the locks, so that every row that appears afterwards is the import's.
    """

    def __init__(self, club: Club, competition: Competition | None) -> None:
        self.fingerprints: list[str] = []
        self.changed: list[list[Any]] = []
        self._made: dict[str, list[int]] = {}
        self._watched: list[QuerySet[Any]] = [club.players.all(), club.partnerships.all()]
        if competition:
            self._watched += [competition.entries.all(), competition.games.all()]
            for model in (StageEntry, models.Adjustment, models.NightTotal):
                self._watched.append(model.objects.filter(stage__competition=competition))
        self._last = [rows.aggregate(last=Max("pk"))["last"] or 0 for rows in self._watched]
        earlier = club.imports.filter(competition=competition).values_list("fingerprints")
        self.earlier = Counter(mark for (marks,) in earlier for mark in marks)

    def add(self, model: type[Competition | Stage | Round | Match], ids: Iterable[int]) -> None:
        """Record rows by hand for these models, since a redrawn schedule also creates them."""
        self._made.setdefault(model._meta.label, []).extend(ids)

    def set(self, row: Model, **values: object) -> bool:
        """Change a saved row. True if anything differed."""
        differing = {name: value for name, value in values.items() if getattr(row, name) != value}
        if not differing:
            return False
        before = {name: getattr(row, name) for name in differing}
        marks = {name: mark_of(value) for name, value in differing.items()}
        self.changed.append([row._meta.label, row.pk, before, marks])
        save_fields(row, **differing)
        return True

    def remember(self, row: Model, name: str) -> None:
        """Note a field that the import leaves alone, so that an undo can tell if it has changed."""
        self.changed.append([row._meta.label, row.pk, {name: getattr(row, name)}, {}])

    @property
    def made(self) -> dict[str, list[int]]:
        return self._made | {
            rows.model._meta.label: list(rows.filter(pk__gt=last).values_list("pk", flat=True))
            for rows, last in zip(self._watched, self._last, strict=True)
        }


@dataclass
class Job:
    club: Club
    competition: Competition | None
    choices: Choices
    report: Report
    by: Actor
    # A preview leaves out the bulk writes that can no longer be refused.
    saving: bool
    progress: Progress
    # Whether the file decides if players, pairs or teams are ranked.
    decides_kind: bool = False
    players: dict[str, Player] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.today = tonights_date(self.club)
        self.journal = Journal(self.club, self.competition)
        self.names = _name_matcher(self.club, self.competition, self.choices.same)

    def add_line(self, row: int, effect: Effect, text: str, remark: str = "") -> None:
        self.report.lines.append(ReportLine(row, effect, text, remark))

    def entry_problem(self, entrant: Entrant) -> str:
        """Why a new entry cannot be in the competition, if it cannot."""
        for_pairs = self.competition and self.competition.entry_kind == EntryKind.PARTNERSHIP
        not_a_pair = len(entrant.players) not in {0, 2}
        if for_pairs and not_a_pair and entrant.id is None and not self.decides_kind:
            return f"{entrant} is not a pair, and {self.competition} is for pairs."
        return ""

    def save_people(self) -> None:
        """Add the new players to the club, and the new entries to the competition."""
        names, competition = self.names, self.competition
        find_or_add_players(self.club, names.person.new, by=self.by)
        self.players = {player.name: player for player in self.club.players.all()}
        self.report.new_players = list(names.person.new)
        self.report.doubts = names.person.doubts() + names.team.doubts()
        new = [e for e in names.entrants if e.id is None and not self.entry_problem(e)]
        if competition is None or not new:
            return
        if self.decides_kind:
            in_pairs = all(len(entrant.players) in {0, 2} for entrant in new)
            kind = EntryKind.PARTNERSHIP if in_pairs else EntryKind.TEAM
            kind = EntryKind.PLAYER if names.ranks_players else kind
            self.journal.set(competition, entry_kind=kind.value)
        rosters = [Roster(entrant.players, entrant.team) for entrant in new]
        shared = names.shares_players
        entries = create_entries(competition, rosters, by=self.by, share_players=shared)
        for entrant, entry in zip(new, entries, strict=True):
            entrant.id = entry.pk
        self.report.new_entries = [entry.name for entry in entries]

    def add_to_stage(self, stage: Stage, places: Sequence[StageEntry]) -> None:
        """Put entries into a stage, whose schedule may then need drawing again."""
        if not places:
            return
        StageEntry.objects.bulk_create(places)
        if stage.handler.has_draw and stage.rounds.exists():
            self.report.note(f"Newcomers join {stage}, so its rounds to come may be drawn again.")
        stage.handler.after_field_changed(self.by)


def fingerprint(*facts: object) -> str:
    return hashlib.blake2b(repr(facts).encode(), digest_size=8).hexdigest()


def mark_of(value: object) -> str:
    """Tells whether a field still has the imported value, without keeping an address or a name."""
    return fingerprint(json.dumps(value, sort_keys=True))


def _name_matcher(
    club: Club, competition: Competition | None, same: Mapping[str, str]
) -> NameMatcher:
    players = club.players.values_list("name", flat=True)
    if competition is None:
        return NameMatcher(players, [], same)
    gone = StageEntry.objects.filter(stage__competition=competition).exclude(withdrawn_from=None)
    withdrawn = set(gone.values_list("entry", flat=True))
    entrants = [
        Entrant(entry.team_name, tuple(map(str, entry.players)), entry.pk, entry.pk in withdrawn)
        for entry in competition.entries.prefetch_related("roster__player")
    ]
    names = NameMatcher(players, entrants, same)
    names.ranks_players = competition.entry_kind == EntryKind.PLAYER
    names.shares_players = not any(stage.handler.has_draw for stage in competition.stages.all())
    return names
