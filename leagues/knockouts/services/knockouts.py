"""What a director does to a knockout: set it up, seed it, start it, pause it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date

from leagues.competitions.services.stages import check_games
from leagues.core.log import listed, log
from leagues.core.tonight import tonights_date
from leagues.core.writes import competition_write
from leagues.formats.elimination import Spot
from leagues.knockouts.queries.bracket_state import (
    KnockoutSettings,
    is_paused,
    load_bracket,
    plan_for,
    settings_of,
)
from leagues.knockouts.queries.field import candidates, earlier_stage, field_of
from leagues.knockouts.services.advancing import advance_bracket
from leagues.knockouts.services.bracket_matches import lay_matches, set_finals_apart
from leagues.matches.services.rounds import night_on
from leagues.models import Competition, Entry, Match, Round, Stage, StageEntry
from leagues.models.stages import formats_with
from scoring.actors import Actor
from scoring.engine import Refusal, resolve_rules

Format = Stage.Format


def knockout_of(competition: Competition) -> Stage | None:
    return competition.stages.filter(format__in=formats_with("is_bracket")).last()


def can_have_playoffs(competition: Competition) -> bool:
    """Only fixed sides can: where partners change, there is nobody to put in a bracket."""
    return competition.stages.latest("number").handler.fixed_opponents


def add_playoffs(competition: Competition, *, by: Actor) -> Stage:
    """A knockout to follow the season, played by the same rules."""
    with competition_write(competition):
        if existing := knockout_of(competition):
            return existing
        if not can_have_playoffs(competition):
            raise Refusal(f"Partners change in {competition}, so it cannot end in playoffs.")
        season = competition.stages.latest("number")
        log(competition, by, "Added playoffs.")
        return competition.stages.create(
            number=season.number + 1,
            name="Playoffs",
            format=Format.SINGLE_ELIMINATION,
            rules=season.rules,
            rules_name=season.rules_name,
            preset=season.preset,
            games=season.games,
            decided_by=season.decided_by,
            tables_per_match=season.tables_per_match,
        )


def remove_playoffs(stage: Stage, *, by: Actor) -> None:
    with competition_write(stage.competition):
        stage.refresh_from_db()
        if stage.status != Stage.Status.PLANNED or not earlier_stage(stage):
            raise Refusal("Only playoffs that have not started can be removed.")
        log(stage.competition, by, f"Removed {stage}.")
        stage.delete()


def set_knockout(
    stage: Stage, settings: KnockoutSettings, *, double: bool | None = None, by: Actor
) -> None:
    """These can change during play too. Matches that keep their place keep their results."""
    check_games(settings.final_games or 1)
    if settings.final_target:
        resolve_rules(stage.rule_set, {"target": settings.final_target})
    with _reshaping(stage, by):
        old, was = settings_of(stage), stage.format
        if double is not None:
            stage.format = Format.DOUBLE_ELIMINATION if double else Format.SINGLE_ELIMINATION
        stage.options["knockout"] = settings.model_dump(mode="json")
        stage.save(update_fields=["format", "options"])
        if settings.qualifiers != old.qualifiers:
            _forget_seeds(stage)
        changed = [name for name, value in settings if getattr(old, name) != value]
        if changed := changed + ["format"] * (stage.format != was):
            log(stage.competition, by, f"Changed {stage} ({', '.join(changed).replace('_', ' ')}).")


def set_seeds(stage: Stage, entries: Sequence[Entry], *, by: Actor) -> None:
    """Seed these, best first, before the start or during play. Anyone else has no seed."""
    with _reshaping(stage, by):
        _write_seeds(stage, entries)
        log(stage.competition, by, f"Seeded {stage}: ", *listed(list(entries)), ".")


def seed_from_standings(stage: Stage, *, by: Actor) -> None:
    """Let the seeds follow the earlier stage's table again, until the start."""
    with competition_write(stage.competition):
        stage.refresh_from_db()
        _forget_seeds(stage)
        log(stage.competition, by, f"Seeded {stage} from the standings.")


def start_bracket(
    stage: Stage, *, by: Actor, day: date | None = None, previewed: Sequence[int] | None = None
) -> None:
    """Make the matches and call the first to their tables. A second call changes nothing.

    `previewed` is the entry ids that the director saw, in seed order.
    """
    competition = stage.competition
    with competition_write(competition):
        stage.refresh_from_db()
        if stage.status != Stage.Status.PLANNED:
            return
        entries = field_of(stage)
        if previewed is not None and list(previewed) != [entry.pk for entry in entries]:
            raise Refusal("The seeds have changed since that preview. Look again, then start.")
        plan = plan_for(stage, len(entries))
        if earlier := earlier_stage(stage):
            _finish(earlier)
        _write_seeds(stage, entries)
        lay_matches(stage, plan, night_on(competition, day or tonights_date(competition.club)), {})
        stage.status = Stage.Status.RUNNING
        stage.options |= {"paused": False, "withdrawals": []}
        stage.save(update_fields=["status", "options"])
        log(competition, by, f"Started {stage} with {len(entries)} in the bracket.")
        set_finals_apart(stage, plan)
        advance_bracket(stage, by=by)


def pause_tables(stage: Stage, *, paused: bool, by: Actor) -> None:
    """While paused, matches at tables play on and no new one is called."""
    with competition_write(stage.competition):
        stage.refresh_from_db()
        if paused != is_paused(stage):
            stage.options["paused"] = paused
            stage.save(update_fields=["options"])
            verb = "Paused" if paused else "Resumed"
            log(stage.competition, by, f"{verb} calling matches to tables.")
            advance_bracket(stage, by=by)


@contextmanager
def _reshaping(stage: Stage, by: Actor) -> Iterator[None]:
    """Around a change to the seeds or settings, which may give the bracket another plan."""
    with competition_write(stage.competition):
        stage.refresh_from_db()
        if stage.status == Stage.Status.PLANNED:
            yield
            return
        before = load_bracket(stage)
        old = before.progress.plan
        yield
        new = plan_for(stage, stage.places.filter(replaced_by=None).exclude(seed=None).count())
        if new.shape != old.shape:
            kept: dict[Spot, int] = {
                old.numbered[number].spot: match.pk for number, match in before.matches.items()
            }
            lay_matches(stage, new, stage.rounds.latest("number").night, kept)
        set_finals_apart(stage, new)
        advance_bracket(stage, by=by)


def _write_seeds(stage: Stage, entries: Sequence[Entry]) -> None:
    seeds = {entry.pk: seed for seed, entry in enumerate(entries, start=1)}
    if len(seeds) != len(entries) or not seeds.keys() <= {each.pk for each in candidates(stage)}:
        raise Refusal(f"Each seed must be someone different who is playing in {stage.competition}.")
    plan_for(stage, len(seeds))
    _forget_seeds(stage)
    stage.places.update(seed=None)
    StageEntry.objects.bulk_create(
        [StageEntry(stage=stage, entry_id=entry, seed=seed) for entry, seed in seeds.items()],
        update_conflicts=True,
        unique_fields=["stage", "entry"],
        update_fields=["seed"],
    )


def _forget_seeds(stage: Stage) -> None:
    if stage.status == Stage.Status.PLANNED and earlier_stage(stage):
        stage.places.all().delete()


def _finish(earlier: Stage) -> None:
    if playing := earlier.matches.filter(status=Match.Status.PLAYING).first():
        raise Refusal(f"{playing} of {earlier} is still being played. Wait for it, or reset it.")
    earlier.rounds.filter(status=Round.Status.OPEN).update(status=Round.Status.CLOSED)
    earlier.status = Stage.Status.FINISHED
    earlier.save(update_fields=["status"])
