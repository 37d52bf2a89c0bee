"""How a night is run: its rounds, its tables and what ends a round."""

from contextlib import suppress

from django.db.models import Count
from pydantic import BaseModel, ConfigDict, Field, field_validator

from leagues.competitions.services.stages import changed_fields, set_rules
from leagues.core.log import log
from leagues.core.writes import competition_write, save_fields
from leagues.formats.draw import TWO_PAIRS, Shape, Spare
from leagues.formats.progressive import Keep
from leagues.limits import MINUTES_ON_THE_CLOCK, ROUNDS_IN_A_NIGHT
from leagues.matches.services.matches import discard_empty_games
from leagues.models import Match, Round, Stage
from scoring.actors import Actor
from scoring.engine import PRESETS, Refusal, resolve_rules

HEAD_TABLE = 1
TABLE_SHAPES = (Shape(2), Shape(3), *(Shape(sides, paired=False) for sides in range(2, 8)))
_FIVE_ALONE = Shape(5, paired=False)


class NightOptions(BaseModel):
    """Kept in the stage's options, under "night"."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    rounds: int = Field(default=6, ge=1, le=ROUNDS_IN_A_NIGHT)
    table: Shape | None = Field(default=None, description="Else the usual one for the rules.")
    spare: Spare = Spare.SIT_OUT
    fives_call_partners: bool = False
    keep_pairs: Keep = Keep.NOBODY
    minutes: int = Field(default=20, ge=1, le=MINUTES_ON_THE_CLOCK)
    with_head_table: bool = False
    head_table_target: int | None = Field(default=None, ge=1, le=1000)

    @field_validator("keep_pairs", mode="before")
    @classmethod
    def _from_yes_or_no(cls, value: object) -> object:
        """Databases and archives from before 1.2.0 hold true or false."""
        return (Keep.EVERYONE if value else Keep.NOBODY) if isinstance(value, bool) else value


def options_of(stage: Stage) -> NightOptions:
    return NightOptions.model_validate(stage.options.get("night", {}))


def table_shape(stage: Stage) -> Shape:
    if chosen := options_of(stage).table:
        return chosen
    if stage.rule_set.partners == "called":
        return _FIVE_ALONE
    preset = PRESETS.get(stage.preset)
    return Shape(preset.sides) if preset and preset.players_per_side == 2 else TWO_PAIRS


def set_options(stage: Stage, options: NightOptions, *, hands: int | None, by: Actor) -> None:
    """`hands` ends every game by count. Rounds that have been drawn keep their seating."""
    with competition_write(stage.competition, reload=stage):
        rules = stage.rule_set
        if options.with_head_table and not (options.head_table_target or hands or rules.target):
            raise Refusal("Nothing would end the head table’s game. Give it a score to play to.")
        is_new = options.head_table_target not in {None, options_of(stage).head_table_target}
        if is_new and not options.with_head_table:
            raise Refusal(
                "Table 1 has a score of its own only if it ends the round. "
                "Tick “Call time when table 1 finishes”, or leave its score empty."
            )
        if options.fives_call_partners:
            resolve_rules(rules, {"partners": "called"})
        if hands != rules.hands:
            set_rules(stage, resolve_rules(rules, {"hands": hands}), by=by)
        if changed := changed_fields(options_of(stage), options):
            save_fields(stage, options=stage.options | {"night": options.model_dump(mode="json")})
            log(stage.competition, by, f"Changed how the night is run ({changed}).")
        set_table_rules(stage)


def set_table_rules(stage: Stage) -> None:
    """Give table 1 its own target, and tables of five called partners, unless they have begun."""
    if "with_head_table" not in stage.handler.night_options:
        return
    options, usual = options_of(stage), stage.rule_set
    waiting = stage.matches.filter(status=Match.Status.READY)
    waiting = waiting.exclude(round__status=Round.Status.CLOSED).annotate(size=Count("sides"))
    for match in waiting.select_related("table"):
        rules = usual
        at_the_head = match.table and match.table.number == HEAD_TABLE
        if at_the_head and options.with_head_table and options.head_table_target:
            rules = resolve_rules(rules, {"target": options.head_table_target})
        if options.fives_call_partners and match.size == _FIVE_ALONE.sides:
            with suppress(Refusal):  # The rules have changed to a game with no bidder to call.
                rules = resolve_rules(rules, {"partners": "called"})
        own = None if rules == usual else rules.as_json()
        if match.own_rules != own:
            save_fields(match, own_rules=own)
            discard_empty_games(match)
