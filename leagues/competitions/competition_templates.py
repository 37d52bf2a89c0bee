"""The named starting points for a competition."""

from dataclasses import dataclass, field
from typing import Any, Literal

from leagues.formats.deciding import Decide
from leagues.models import Competition, Stage
from leagues.models.stages import HANDLERS
from leagues.ranking.settings import Award, Measure, RankingSettings, TieBreak
from scoring.engine import Rules, resolve_rules

Kind = Competition.EntryKind
Format = Stage.Format

USUAL_HANDS = 8


@dataclass(frozen=True)
class Template:
    key: str
    title: str
    blurb: str
    # In both of these, the first is the usual choice.
    entry_kinds: tuple[Kind, ...]
    formats: tuple[Format, ...]
    stage_name: str
    ends_by: Literal["target", "hands", "time"] = "target"
    decided_by: Decide = Decide.BEST_OF
    # What the pages suggest for a match of several games, where that is not `decided_by`.
    suggests: Decide | None = None
    ranking: RankingSettings = field(default_factory=RankingSettings)
    then_a_knockout: bool = False

    @property
    def has_schedule(self) -> bool:
        """Whether the whole season is drawn in advance, on dates."""
        return all(HANDLERS[each].has_schedule for each in self.formats)

    @property
    def is_tournament(self) -> bool:
        """Whether it is played in a day, and ends in a bracket."""
        return self.then_a_knockout or all(HANDLERS[each].is_bracket for each in self.formats)

    def ranking_for(self, stage_format: str) -> RankingSettings:
        if HANDLERS[stage_format].bye_wins:
            return self.ranking.model_copy(update={"bye": Award(result="win")})
        return self.ranking

    def fit(self, rules: Rules, *, length: int | None = None, moon: int | None = None) -> Rules:
        """The rules as this kind of competition plays them.

        `length` is the target or the number of hands. Where total points decide, nothing may
        end a game early, so a moon that would win or lose it is worth `moon` points instead.
        """
        if self.ends_by == "target":
            return resolve_rules(rules, {"target": length} if length else None)
        options: dict[str, Any] = {
            "target": None,
            "win_by": None,
            "lose_at": None,
            "lose_on_sets": None,
            "sweep": "plain",
            "hands": (length or rules.hands or USUAL_HANDS) if self.ends_by == "hands" else None,
            "on_tie": "extra_hand" if self.ends_by == "time" else rules.on_tie,
        }
        if rules.moon:
            stakes = {"made": rules.moon.made, "failed": rules.moon.failed}
            options["moon"] = dict(rules.moon) | {
                way: moon or (stake if isinstance(stake, int) else 2 * rules.top_bid)
                for way, stake in stakes.items()
            }
        return resolve_rules(rules, options)


_BY_POINTS = (TieBreak.WINS, TieBreak.FEWEST_SETS, TieBreak.BY_HAND)
_AVERAGE = Award(score="average")
_SOCIAL = RankingSettings(
    measure=Measure.TOTAL_POINTS,
    tie_breaks=_BY_POINTS,
    sit_out=_AVERAGE,
    forfeit_win=Award(score="average", result="win"),
)
_ANY_ENTRY = (Kind.PARTNERSHIP, Kind.TEAM, Kind.PLAYER)

_ALL = (
    Template(
        "weekly-league",
        "Weekly league",
        "Pairs meet each other in turn over a season. Ranked by wins; playoffs if you like.",
        _ANY_ENTRY,
        (Format.ROUND_ROBIN,),
        "Season",
        suggests=Decide.GAMES,
    ),
    Template(
        "points-league",
        "Points league",
        "Pairs or teams of four meet in turn and play a set number of hands. Every point counts.",
        _ANY_ENTRY,
        (Format.ROUND_ROBIN,),
        "Season",
        ends_by="hands",
        decided_by=Decide.POINTS,
        ranking=RankingSettings(
            measure=Measure.TOTAL_POINTS,
            tie_breaks=_BY_POINTS,
            forfeit_win=Award(score="average", result="win"),
        ),
    ),
    Template(
        "social-night",
        "Social night",
        "A new partner every round, for any head count. The player with most points wins.",
        (Kind.PLAYER,),
        (Format.ROTATION,),
        "Rounds",
        ends_by="hands",
        decided_by=Decide.POINTS,
        ranking=_SOCIAL,
    ),
    Template(
        "progressive-party",
        "Progressive party",
        "Play until time is called, then winners move up a table and partners split.",
        (Kind.PLAYER,),
        (Format.PROGRESSIVE,),
        "Rounds",
        ends_by="time",
        decided_by=Decide.POINTS,
        ranking=_SOCIAL,
    ),
    Template(
        "knockout",
        "Knockout",
        "A bracket: out after one loss, or after two.",
        _ANY_ENTRY,
        (Format.SINGLE_ELIMINATION, Format.DOUBLE_ELIMINATION),
        "Knockout",
    ),
    Template(
        "open-tournament",
        "Open tournament",
        "Pools or Swiss rounds, so that everyone gets several games, then a knockout.",
        _ANY_ENTRY,
        (Format.ROUND_ROBIN, Format.SWISS),
        "Qualifying",
        then_a_knockout=True,
    ),
    Template(
        "open-play",
        "Open play",
        "No schedule: any players start a game at any time. Ranked by average points.",
        (Kind.PLAYER,),
        (Format.OPEN,),
        "Games",
        ranking=RankingSettings(measure=Measure.AVERAGE, tie_breaks=_BY_POINTS, minimum_games=5),
    ),
)

TEMPLATES = {template.key: template for template in _ALL}
