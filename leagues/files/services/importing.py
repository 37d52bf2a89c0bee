"""Previews or saves a file, in the club and competition that it is meant for."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any, Self

from django.db import transaction
from django.utils import timezone

from leagues.competitions.competition_templates import TEMPLATES
from leagues.competitions.services.competitions import create_competition
from leagues.competitions.services.stages import current_stage
from leagues.core.log import log
from leagues.core.names import tidy
from leagues.core.tonight import tonights_date
from leagues.core.writes import lock_club, mark_changed, mark_results_changed
from leagues.files.reading.choices import Choices, Kind
from leagues.files.reading.layout import Shape
from leagues.files.reading.read import read_file
from leagues.files.reading.tabs import check_size
from leagues.files.services.job import Job, Progress
from leagues.files.services.report import Report
from leagues.files.services.results import import_results
from leagues.files.services.rosters import import_roster
from leagues.limits import NAME_LENGTH
from leagues.models import Club, Competition, Upload
from leagues.ranking.settings import Measure, RankingSettings, TieBreak
from pitchleague.plumbing.gone import unless_gone
from scoring.actors import Actor
from scoring.engine import PRESETS, Refusal, resolve_rules

_UPLOADS_KEPT_FOR = timedelta(days=1)
_UPLOADS_IN_A_CLUB = 10

_USUAL_GAME = PRESETS["four-point"]

_NO_SCHEDULE = replace(
    TEMPLATES["open-play"], title="Imported", stage_name="Season", ranking=RankingSettings()
)
_BY_POINTS = RankingSettings(measure=Measure.TOTAL_POINTS, tie_breaks=(TieBreak.BY_HAND,))


@dataclass(frozen=True)
class Destination:
    """With neither `competition` nor `new_name`, a roster goes to the club alone."""

    club: Club
    competition: Competition | None = None
    new_name: str = ""
    new_slug: str = ""
    # These three are for a competition that is new, or that has no schedule and no result yet.
    preset: str = ""
    target: int | None = None
    rank_players: bool = False

    @classmethod
    def from_options(cls, club: Club, slug: str, options: Mapping[str, Any]) -> Self:
        """With no competition at `slug`, one is made, under the `name` option or else the slug."""
        competition = club.competitions.filter(slug=slug).first() if slug else None
        name = "" if competition else options.get("name") or name_from_slug(slug)
        preset, target = options.get("rules", ""), options.get("target")
        return cls(club, competition, name, slug, preset, target, options["rank_players"])


def import_file(
    destination: Destination,
    data: bytes,
    choices: Choices,
    *,
    by: Actor,
    name: str = "",
    dry_run: bool = False,
    previewed: str = "",
    progress: Progress = lambda step, done, total: None,
) -> Report:
    """Save all of the file or none of it. `previewed` is the digest of a dry run's report."""
    club = destination.club
    report = Report(read_file(data, choices, tonights_date(club)))
    with transaction.atomic():
        competition = _lock(destination, by)
        job = Job(club, competition, choices, report, by, not dry_run, progress)
        blank = competition is not None and _apply_options(job, competition, destination)
        if choices.kind is Kind.ROSTER:
            import_roster(job)
        elif competition is None:
            raise Refusal("Results belong to a competition. Choose one, or name a new one.")
        elif report.reading.contents.results:
            import_results(job, competition, blank=blank)
        report.lines.sort(key=lambda line: line.row)
        report.differs = bool(previewed) and previewed != report.digest
        if dry_run or report.differs or report.objections or not report.changes:
            transaction.set_rollback(True)
            return report
        report.saved = saved = club.imports.create(
            competition=competition,
            name=tidy(name)[-NAME_LENGTH:],
            summary=report.summary,
            by=by.label,
            fingerprints=job.journal.fingerprints,
            made=job.journal.made,
            changed=job.journal.changed,
        )
        log(competition or club, by, f"Imported {saved.name}.", after=saved.summary)
    return report


def keep_upload(club: Club, name: str, content: bytes) -> Upload:
    """Keep a file between its preview and its import."""
    check_size(len(content))
    discard_old_uploads()
    newest_first = club.uploads.order_by("-created_at", "pk").values_list("pk", flat=True)
    Upload.objects.filter(pk__in=list(newest_first[_UPLOADS_IN_A_CLUB - 1 :])).delete()
    return club.uploads.create(name=tidy(name)[-NAME_LENGTH:], content=content)


def discard_old_uploads() -> None:
    old = Upload.objects.filter(created_at__lt=timezone.now() - _UPLOADS_KEPT_FOR)
    # Looking first spares SQLite a write lock on every sweep.
    if old.exists():
        old.delete()


def name_from_slug(slug: str) -> str:
    return slug.replace("-", " ").replace("_", " ").title()


@unless_gone()
def _lock(destination: Destination, by: Actor) -> Competition | None:
    club, name = destination.club, destination.new_name
    competition = None
    if destination.competition:
        mark_changed(destination.competition.pk)
        competition = club.competitions.get(pk=destination.competition.pk)
    lock_club(club)
    if competition is None and name:
        rules, title, slug = _USUAL_GAME.rules, _USUAL_GAME.title, destination.new_slug
        competition = create_competition(club, name, _NO_SCHEDULE, rules, title, slug=slug, by=by)
        mark_changed(competition.pk)
    mark_results_changed(club.pk)
    return competition


def _apply_options(job: Job, competition: Competition, destination: Destination) -> bool:
    """Apply the options for a new competition. True if it is blank, and so takes them."""
    if destination.competition is None:
        job.journal.add(Competition, [competition.pk])
    stage, blank = current_stage(competition), _is_blank(competition)
    preset, target = destination.preset, destination.target
    rules = resolve_rules(preset or stage.rule_set, None if target is None else {"target": target})
    if blank:
        settings: dict[str, object] = {}
        is_grid = job.report.reading.layout.shape is Shape.GRID
        if is_grid and stage.ranking_settings == RankingSettings():
            settings["ranking"] = _BY_POINTS.model_dump(mode="json")
        if preset or target is not None:
            settings["rules"] = rules.as_json()
        if preset:
            settings |= {"rules_name": PRESETS[preset].title, "preset": preset}
        job.journal.set(stage, **settings)
    elif rules != stage.rule_set:
        raise Refusal(
            f"{competition} is already under way with other rules. Leave out the rules and "
            "the target, or change them in its settings."
        )
    job.decides_kind = blank and not job.names.entrants
    if job.decides_kind:
        job.names.ranks_players = destination.rank_players
    elif destination.rank_players and not job.names.ranks_players:
        raise Refusal(f"{competition} already ranks pairs or teams, so it cannot rank players.")
    return blank


def _is_blank(competition: Competition) -> bool:
    """Nothing is scheduled or scored in it, so a file may say how it is played."""
    first, *others = competition.stages.all()
    drawn = bool(others) or first.handler.has_draw
    return not (drawn or first.matches.exists() or first.night_totals.exists())
