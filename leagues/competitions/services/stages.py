"""Finding a competition's stage, and changing its rules, its ranking and points given by hand."""

from datetime import date

from pydantic import BaseModel

from leagues.competitions.competition_templates import TEMPLATES
from leagues.core.log import log
from leagues.core.names import clean_name, tidy
from leagues.core.tonight import day_name
from leagues.core.writes import competition_write, save_fields
from leagues.formats.deciding import Decide
from leagues.matches.services.matches import discard_empty_games, settle
from leagues.matches.services.rounds import discard_empty_nights, first_unplayed_round, night_on
from leagues.matches.settled import started_matches
from leagues.models import Adjustment, Competition, Entry, Match, NightTotal, Stage
from leagues.models.stages import formats_with
from leagues.ranking.settings import RankingSettings
from scoring.actors import Actor
from scoring.engine import Refusal, Rules

MOST_GAMES = 15
MOST_POINTS = 100_000


def current_stage(competition: Competition) -> Stage:
    """The latest stage that has begun, or else the first. A consolation runs beside that one."""
    stages = [stage for stage in competition.stages.all() if not stage.handler.is_consolation]
    begun = [stage for stage in stages if stage.status != Stage.Status.PLANNED]
    return begun[-1] if begun else stages[0]


def consolation_of(competition: Competition) -> Stage | None:
    """The consolation bracket, once it has started. It can outlast the current stage."""
    stages = competition.stages.filter(format__in=formats_with("is_consolation"))
    return stages.exclude(status=Stage.Status.PLANNED).first()


def stages_in_play(stage: Stage) -> list[Stage]:
    """The current stage, and any consolation beside it."""
    second = consolation_of(stage.competition) if stage.handler.is_bracket else None
    return [stage, second] if second else [stage]


def stage_of(entry: Entry) -> Stage:
    """Where leaving or returning is recorded: the current stage, unless only a consolation is left.

    A consolation follows whatever is recorded in its main bracket.
    """
    stage, consolation = current_stage(entry.competition), consolation_of(entry.competition)
    if consolation is None or not (second := consolation.places.filter(entry=entry).first()):
        return stage
    first = stage.places.filter(entry=entry).first()
    if first and first.withdrawn:
        return stage
    is_over = stage.status == Stage.Status.FINISHED
    return consolation if first is None or second.withdrawn or is_over else stage


def how_it_is_played(stage: Stage) -> dict[str, object]:
    """The fields that a later stage, or a copy, takes over."""
    fields = ("rules", "rules_name", "preset", "games", "decided_by", "tables_per_match")
    return {field: getattr(stage, field) for field in fields}


def add_playoff_stage(season: Stage, places: int | None = None) -> Stage:
    """A season plays every game for its table. A bracket stops once it has a winner."""
    played = how_it_is_played(season)
    if season.decided_by == Decide.GAMES:
        played["decided_by"] = Decide.BEST_OF
    return season.competition.stages.create(
        number=season.number + 1,
        name="Playoffs",
        format=Stage.Format.SINGLE_ELIMINATION,
        options={"knockout": {"qualifiers": places}} if places else {},
        **played,
    )


def set_rules(stage: Stage, rules: Rules, name: str = "", preset: str = "", *, by: Actor) -> None:
    """Games that have begun keep their rules. Without a `name`, it and the preset stay."""
    with competition_write(stage.competition, reload=stage):
        before = stage.rules_name
        changed = changed_fields(stage.rule_set, rules)
        named = {"rules_name": clean_name(name), "preset": preset} if name else {}
        save_fields(stage, rules=rules.as_json(), **named)
        if changed:
            stage.handler.after_rules_changed()
            _resettle_unfinished(stage)
        sentence = f"Changed the rules of {stage}{f' ({changed})' if changed else ''}."
        log(stage.competition, by, sentence, before=before, after=stage.rules_name)


def play_another_game(stage: Stage, rules: Rules, name: str, preset: str, *, by: Actor) -> None:
    """The rules are fitted to the competition, and a game by hands keeps its number of them."""
    template = TEMPLATES[stage.competition.template]
    hands = stage.rule_set.hands if template.ends_by == "hands" else None
    set_rules(stage, template.fit(rules, length=hands), name, preset, by=by)


def set_match_length(stage: Stage, *, games: int, decided_by: Decide, by: Actor) -> None:
    """Finished matches keep the length they were played at. A walkover was not played."""
    check_games(games)
    with competition_write(stage.competition, reload=stage):
        before = _length(stage)
        if (games, decided_by) == (stage.games, stage.decided_by):
            return
        finished = started_matches(stage).filter(status=Match.Status.FINISHED)
        finished.filter(own_games=None).update(own_games=stage.games)
        finished.filter(own_decided_by="").update(own_decided_by=stage.decided_by)
        save_fields(stage, games=games, decided_by=decided_by)
        _resettle_unfinished(stage)
        log(stage.competition, by, "Changed a match's length.", before=before, after=_length(stage))


def set_ranking(stage: Stage, ranking: RankingSettings, *, by: Actor) -> None:
    with competition_write(stage.competition, reload=stage):
        if changed := changed_fields(stage.ranking_settings, ranking):
            save_fields(stage, ranking=ranking.model_dump(mode="json"))
            log(stage.competition, by, f"Changed how {stage} is ranked ({changed}).")


def adjust_points(stage: Stage, entry: Entry, points: int, reason: str, *, by: Actor) -> Adjustment:
    """Add or deduct points in whatever the table is ranked by. Everyone can read the reason."""
    if not points or not tidy(reason):
        raise Refusal("Give the points to add or deduct, and a reason for the table to show.")
    with competition_write(stage.competition):
        _check_in_table(stage, entry)
        adjustment = stage.adjustments.create(
            entry=entry,
            points=points,
            reason=tidy(reason),
            round_number=max(first_unplayed_round(stage) - 1, 1),
        )
        log(stage.competition, by, "Adjusted the points of ", entry, ".", after=str(adjustment))
    return adjustment


def remove_adjustment(adjustment: Adjustment, *, by: Actor) -> None:
    competition, entry = adjustment.stage.competition, adjustment.entry
    with competition_write(competition):
        log(competition, by, "Took back an adjustment for ", entry, ".", before=str(adjustment))
        adjustment.delete()


def set_night_total(stage: Stage, entry: Entry, day: date, points: int, *, by: Actor) -> None:
    with competition_write(stage.competition):
        _check_in_table(stage, entry)
        night = night_on(stage.competition, day)
        old = stage.night_totals.filter(entry=entry, night=night).first()
        stage.night_totals.update_or_create(entry=entry, night=night, defaults={"points": points})
        before = str(old.points) if old else ""
        words = ("Gave ", entry, f" a total for {day_name(day)}.")
        log(stage.competition, by, *words, before=before, after=str(points))


def remove_night_total(total: NightTotal, *, by: Actor) -> None:
    competition = total.stage.competition
    with competition_write(competition):
        words = ("Took back the total of ", total.entry, f" for {day_name(total.night.date)}.")
        log(competition, by, *words, before=str(total.points))
        total.delete()
        discard_empty_nights(competition)


def changed_fields(old: BaseModel, new: BaseModel) -> str:
    """Their names, as the log lists them."""
    return ", ".join(name.replace("_", " ") for name, value in new if getattr(old, name) != value)


def check_games(games: int) -> None:
    if not 1 <= games <= MOST_GAMES:
        raise Refusal(f"A match has 1 to {MOST_GAMES} games, not {games}.")


def _resettle_unfinished(stage: Stage) -> None:
    begun = stage.matches.filter(games__detached=False).exclude(status=Match.Status.FINISHED)
    for match in begun.distinct():
        discard_empty_games(match)
        settle(match)


def _length(stage: Stage) -> str:
    return f"{stage.games} ({stage.decided_by.replace('_', ' ')})"


def _check_in_table(stage: Stage, entry: Entry) -> None:
    if not stage.handler.has_table:
        raise Refusal(f"{stage} is a bracket and has no table, so points would count nowhere.")
    if not stage.places.filter(entry=entry).exists():
        raise Refusal(f"{entry} is not playing in {stage}.")
