"""What the steps of one import share, and saving the people that they find."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date

from leagues.clubs.services.players import find_or_add_players
from leagues.competitions.services.entries import create_entries
from leagues.core.rosters import Roster
from leagues.files.reading.choices import Choices
from leagues.files.reading.name_matching import Casting, Entrant
from leagues.files.reading.report import Effect, Line, Report
from leagues.files.services.journal import Journal
from leagues.models import Club, Competition, Player, Stage, StageEntry
from scoring.actors import Actor

Kind = Competition.EntryKind
# Told what is being done, to how many matches so far, and of how many.
Progress = Callable[[str, int, int], None]


@dataclass
class Job:
    club: Club
    choices: Choices
    report: Report
    journal: Journal
    casting: Casting
    by: Actor
    today: date
    # A preview leaves out the bulk writes that can no longer be refused.
    saving: bool
    progress: Progress
    # Whether the file decides if players, pairs or teams are ranked.
    decides_kind: bool = False
    players: dict[str, Player] = field(default_factory=dict)

    def tell(self, row: int, effect: Effect, text: str, remark: str = "") -> None:
        self.report.lines.append(Line(row, effect, text, remark))


def casting_for(club: Club, competition: Competition | None, same: Mapping[str, str]) -> Casting:
    players = club.players.values_list("name", flat=True)
    if competition is None:
        return Casting(players, [], same)
    gone = StageEntry.objects.filter(stage__competition=competition).exclude(withdrawn_from=None)
    withdrawn = set(gone.values_list("entry", flat=True))
    entrants = [
        Entrant(entry.team_name, tuple(map(str, entry.players)), entry.pk, entry.pk in withdrawn)
        for entry in competition.entries.prefetch_related("roster__player")
    ]
    casting = Casting(players, entrants, same)
    casting.ranks_players = competition.entry_kind == Kind.PLAYER
    casting.shares_players = not any(stage.handler.has_draw for stage in competition.stages.all())
    return casting


def misfit(job: Job, competition: Competition, entrant: Entrant) -> str:
    """Why a new entry cannot be in this competition, if it cannot."""
    in_pairs = competition.entry_kind == Kind.PARTNERSHIP and not job.decides_kind
    if entrant.id is None and in_pairs and len(entrant.players) not in {0, 2}:
        return f"{entrant} is not a pair, and {competition} is for pairs."
    return ""


def save_people(job: Job, competition: Competition | None) -> None:
    casting = job.casting
    find_or_add_players(job.club, casting.person.new, by=job.by)
    job.players = {player.name: player for player in job.club.players.all()}
    job.report.new_players = list(casting.person.new)
    job.report.doubts = casting.person.doubts() + casting.team.doubts()
    if competition is None:
        return
    new = [entrant for entrant in casting.new_entrants if not misfit(job, competition, entrant)]
    if not new:
        return
    if job.decides_kind:
        in_pairs = all(len(entrant.players) in {0, 2} for entrant in new)
        kind = Kind.PLAYER if casting.ranks_players else Kind.PARTNERSHIP if in_pairs else Kind.TEAM
        job.journal.set(competition, entry_kind=kind.value)
    rosters = [Roster(entrant.players, entrant.team) for entrant in new]
    entries = create_entries(competition, rosters, by=job.by, share_players=casting.shares_players)
    for entrant, entry in zip(new, entries, strict=True):
        entrant.id = entry.pk
    job.report.new_entries = [entry.name for entry in entries]


def place(job: Job, stage: Stage, places: Sequence[StageEntry]) -> None:
    """Put entries into a stage, whose schedule may then need drawing again."""
    if not places:
        return
    StageEntry.objects.bulk_create(places)
    if stage.handler.has_draw and stage.rounds.exists():
        job.report.note(f"Newcomers join {stage}, so its rounds to come may be drawn again.")
    stage.handler.after_field_changed(job.by)
