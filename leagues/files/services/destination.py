"""The club and competition that a file goes into, made if they are new."""

from dataclasses import dataclass, replace

from pydantic import ValidationError

from leagues.competitions.competition_templates import TEMPLATES
from leagues.competitions.services.competitions import create_competition
from leagues.core.names import clean_name
from leagues.files.reading.extras import SetUp
from leagues.files.reading.layout import Shape
from leagues.files.reading.read import Reading
from leagues.knockouts.queries import KnockoutSettings
from leagues.models import Club, Competition, Stage
from leagues.ranking.settings import Measure, RankingSettings, TieBreak
from scoring.actors import Actor
from scoring.engine import PRESETS, Refusal, Rules, resolve_rules

USUAL_PRESET = "four-point"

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


def by_address(
    club: Club,
    slug: str,
    *,
    preset: str = "",
    target: int | None = None,
    rank_players: bool = False,
) -> Destination:
    """The competition with this slug, which is made if the club has none."""
    competition = club.competitions.filter(slug=slug).first()
    name = "" if competition else name_from(slug)
    return Destination(club, competition, name, slug, preset, target, rank_players)


def name_from(slug: str) -> str:
    return slug.replace("-", " ").replace("_", " ").title()


def start_competition(destination: Destination, by: Actor) -> Competition:
    preset = PRESETS[USUAL_PRESET]
    return create_competition(
        destination.club,
        destination.new_name,
        _NO_SCHEDULE,
        preset.rules,
        preset.title,
        slug=destination.new_slug,
        by=by,
    )


def is_blank(competition: Competition) -> bool:
    """Nothing is scheduled or scored in it, so a file may say how it is played."""
    first, *others = competition.stages.all()
    return (
        not others
        and not first.handler.has_draw
        and not first.matches.exists()
        and not first.night_totals.exists()
    )


def first_settings(stage: Stage, destination: Destination, reading: Reading) -> dict[str, object]:
    """What a blank competition's stage takes from the shape of the file and from the person."""
    settings: dict[str, object] = {}
    if reading.layout.shape is Shape.GRID and stage.ranking_settings == RankingSettings():
        settings["ranking"] = _BY_POINTS.model_dump(mode="json")
    if destination.preset or destination.target is not None:
        settings["rules"] = _rules(stage, destination).as_json()
    if destination.preset:
        settings["rules_name"] = PRESETS[destination.preset].title
        settings["preset"] = destination.preset
    return settings


def stage_settings(set_up: SetUp) -> dict[str, object]:
    return {
        **set_up.model_dump(mode="json", exclude={"entry_kind", "knockout", "double"}),
        **(_knockout(set_up) if set_up.knockout is not None else {}),
        "rules": resolve_rules(set_up.rules).as_json(),
        "rules_name": clean_name(set_up.rules_name),
        "preset": "",
    }


def _knockout(set_up: SetUp) -> dict[str, object]:
    try:
        settings = KnockoutSettings.model_validate(set_up.knockout)
    except ValidationError:
        raise Refusal("The knockout's “Pitchleague data” is damaged. Export it again.") from None
    shape = Stage.Format.DOUBLE_ELIMINATION if set_up.double else Stage.Format.SINGLE_ELIMINATION
    return {"format": shape.value, "options": {"knockout": settings.model_dump(mode="json")}}


def check_agrees(stage: Stage, destination: Destination) -> None:
    """Refuse options that a competition under way would ignore."""
    if _rules(stage, destination) != stage.rule_set:
        raise Refusal(
            f"{stage.competition} is already under way with other rules. Leave out the rules and "
            "the target, or change them in its settings."
        )


def _rules(stage: Stage, destination: Destination) -> Rules:
    target = None if destination.target is None else {"target": destination.target}
    if not destination.preset:
        return resolve_rules(stage.rule_set, target)
    return resolve_rules(destination.preset, target)
