"""How a night is run: its rounds, its tables and what ends a round."""

from pydantic import BaseModel, ConfigDict, Field

from leagues.competitions.services.stages import changed_fields, set_rules
from leagues.core.log import log
from leagues.core.writes import competition_write, save_fields
from leagues.formats.draw import TWO_PAIRS, Shape, Spare
from leagues.limits import MINUTES_ON_THE_CLOCK, ROUNDS_IN_A_NIGHT
from leagues.matches.services.matches import discard_empty_games
from leagues.models import Match, Round, Stage
from scoring.actors import Actor
from scoring.engine import PRESETS, Refusal, resolve_rules

HEAD_TABLE = 1
_CALLED_PARTNERS = Shape(5, paired=False)


class NightOptions(BaseModel):
    """Kept in the stage's options, under "night"."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    rounds: int = Field(default=6, ge=1, le=ROUNDS_IN_A_NIGHT)
    table: Shape | None = Field(default=None, description="Else the usual one for the rules.")
    spare: Spare = Spare.SIT_OUT
    keep_pairs: bool = False
    minutes: int = Field(default=20, ge=1, le=MINUTES_ON_THE_CLOCK)
    with_head_table: bool = False
    head_table_target: int | None = Field(default=None, ge=1, le=1000)


def options_of(stage: Stage) -> NightOptions:
    return NightOptions.model_validate(stage.options.get("night", {}))


def table_shape(stage: Stage) -> Shape:
    if chosen := options_of(stage).table:
        return chosen
    if stage.rule_set.partners == "called":
        return _CALLED_PARTNERS
    preset = PRESETS.get(stage.preset)
    return Shape(preset.sides) if preset and preset.players_per_side == 2 else TWO_PAIRS


def set_options(stage: Stage, options: NightOptions, *, hands: int | None, by: Actor) -> None:
    """`hands` ends every game by count. Rounds that have been drawn keep their seating."""
    with competition_write(stage.competition, reload=stage):
        rules = stage.rule_set
        if options.with_head_table and not (options.head_table_target or hands or rules.target):
            raise Refusal("Nothing would end the head table’s game. Give it a score to play to.")
        if hands != rules.hands:
            set_rules(stage, resolve_rules(rules, {"hands": hands}), by=by)
        if changed := changed_fields(options_of(stage), options):
            save_fields(stage, options=stage.options | {"night": options.model_dump(mode="json")})
            log(stage.competition, by, f"Changed how the night is run ({changed}).")
        for round_ in stage.rounds.filter(status=Round.Status.OPEN):
            set_head_table(round_)


def set_head_table(round_: Round) -> None:
    """Give the head table its own score to play to, unless it has begun."""
    stage = round_.stage
    options = options_of(stage)
    if "with_head_table" not in stage.handler.night_options:
        return
    target = options.head_table_target if options.with_head_table else None
    rules = resolve_rules(stage.rule_set, {"target": target}).as_json() if target else None
    for match in round_.matches.filter(table__number=HEAD_TABLE, status=Match.Status.READY):
        if match.own_rules != rules:
            save_fields(match, own_rules=rules)
            discard_empty_games(match)
