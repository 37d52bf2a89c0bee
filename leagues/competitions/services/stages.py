"""Finding a competition's stage, and changing how it is played and ranked."""

from leagues.core.log import log
from leagues.core.names import clean_name
from leagues.core.writes import competition_write
from leagues.formats.deciding import Decide
from leagues.matches.services.matches import discard_empty_games, settle
from leagues.models import Competition, Match, Stage
from leagues.ranking.settings import RankingSettings
from scoring.actors import Actor
from scoring.engine import Refusal, Rules

MOST_GAMES = 15


def current_stage(competition: Competition) -> Stage:
    """The latest stage that has begun, or else the first."""
    stages = list(competition.stages.all())
    begun = [stage for stage in stages if stage.status != Stage.Status.PLANNED]
    return begun[-1] if begun else stages[0]


def set_rules(stage: Stage, rules: Rules, name: str = "", preset: str = "", *, by: Actor) -> None:
    """Games that have begun keep their rules. Without a `name`, it and the preset stay."""
    with competition_write(stage.competition):
        stage.refresh_from_db()
        before = stage.rules_name
        changed = [field for field, value in rules if getattr(stage.rule_set, field) != value]
        stage.rules = rules.as_json()
        if name:
            stage.rules_name, stage.preset = clean_name(name), preset
        stage.save(update_fields=["rules", "rules_name", "preset"])
        if changed:
            _redo_unfinished(stage)
        detail = f" ({', '.join(changed).replace('_', ' ')})" if changed else ""
        sentence = f"Changed the rules of {stage}{detail}."
        log(stage.competition, by, sentence, before=before, after=stage.rules_name)


def set_match_length(stage: Stage, *, games: int, decided_by: Decide, by: Actor) -> None:
    """Finished matches keep the length they were played at."""
    check_games(games)
    with competition_write(stage.competition):
        stage.refresh_from_db()
        before = _length(stage)
        if (games, decided_by) == (stage.games, stage.decided_by):
            return
        finished = stage.matches.filter(status=Match.Status.FINISHED)
        finished.filter(own_games=None).update(own_games=stage.games)
        finished.filter(own_decided_by="").update(own_decided_by=stage.decided_by)
        stage.games, stage.decided_by = games, decided_by
        stage.save(update_fields=["games", "decided_by"])
        _redo_unfinished(stage)
        log(stage.competition, by, "Changed a match's length.", before=before, after=_length(stage))


def set_ranking(stage: Stage, ranking: RankingSettings, *, by: Actor) -> None:
    with competition_write(stage.competition):
        stage.refresh_from_db()
        old = stage.ranking_settings
        if changed := [field for field, value in ranking if getattr(old, field) != value]:
            stage.ranking = ranking.model_dump(mode="json")
            stage.save(update_fields=["ranking"])
            fields = ", ".join(changed).replace("_", " ")
            log(stage.competition, by, f"Changed how {stage} is ranked ({fields}).")


def check_games(games: int) -> None:
    if not 1 <= games <= MOST_GAMES:
        raise Refusal(f"A match has 1 to {MOST_GAMES} games, not {games}.")


def _redo_unfinished(stage: Stage) -> None:
    begun = stage.matches.filter(games__detached=False).exclude(status=Match.Status.FINISHED)
    for match in begun.distinct():
        discard_empty_games(match)
        settle(match)


def _length(stage: Stage) -> str:
    return f"{stage.games} ({stage.decided_by.replace('_', ' ')})"
