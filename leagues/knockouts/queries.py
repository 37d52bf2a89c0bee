"""Reads a knockout: its settings, who plays in it, how it stands and how much play it holds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from random import SystemRandom
from typing import NamedTuple

from django.db.models import F, Q, prefetch_related_objects
from pydantic import BaseModel, ConfigDict, Field, model_validator

from leagues.competitions.services.attendance import to_be_drawn
from leagues.core.tonight import tonights_date
from leagues.formats.advancing import Progress, Result, Slot, advance
from leagues.formats.consolation import Takes, first_losers, plan_consolation
from leagues.formats.day_plans import least_play
from leagues.formats.deciding import Decide
from leagues.formats.elimination import Plan, PlannedMatch, Shape, plan_bracket
from leagues.formats.table_queue import first_tables
from leagues.knockouts.drawing.boxes import BoxGame, Bracket, Play, awaited_from
from leagues.knockouts.qualifying import Qualifiers
from leagues.matches.queries import ListedMatch, list_matches
from leagues.models import Competition, Entry, Match, MatchSide, Stage
from leagues.models.stages import formats_with
from leagues.ratings.queries import ClubRatings
from leagues.ratings.services import refresh_ratings
from scoring.engine import Refusal

_IN_THE_MATCH = {MatchSide.State.PRESENT, MatchSide.State.FORFEIT}

ORDERS = {"random": "at random", "rating": "by rating", "entered": "as entered"}


class KnockoutSettings(BaseModel):
    """Kept in the stage's options, under "knockout"."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    third_place: bool = False
    second_final: bool = True
    # Where these are None, the final is like any other match.
    final_games: int | None = Field(default=None, ge=1)
    final_target: int | None = Field(default=None, ge=1)
    # How many go through from the stage before. None picks a usual number.
    qualifiers: int | None = Field(default=None, ge=2)
    # Whether the winners of that stage's two halves are seeded first, if it ranks its halves.
    half_winners: bool = False
    # For the forecast. With None, it is worked out from the rules.
    game_minutes: int | None = Field(default=None, ge=1)
    # Who gets a second bracket, which is a further stage.
    consolation: Takes | None = None

    @model_validator(mode="before")
    @classmethod
    def _without_tables(cls, given: object) -> object:
        """An exported file lists the competition's number of tables among these."""
        if not isinstance(given, dict):
            return given
        return {key: value for key, value in given.items() if key != "tables"}


class SideToAdvance(NamedTuple):
    pk: int
    entry: int | None
    state: str
    won: bool


class MatchToAdvance(NamedTuple):
    """Only what advancing needs. It runs under the lock, and `list_matches` takes twice as long."""

    pk: int
    status: str
    confirmation: str
    sides: list[SideToAdvance]

    @property
    def contested(self) -> bool:
        return self.sides[0].state in _IN_THE_MATCH and self.sides[1].state in _IN_THE_MATCH

    @property
    def forfeited(self) -> bool:
        return any(side.state == MatchSide.State.FORFEIT for side in self.sides)

    @property
    def begun(self) -> bool:
        return self.contested and self.status != Match.Status.READY

    @property
    def winner(self) -> int | None:
        return next((side.entry for side in self.sides if side.won), None)


@dataclass(frozen=True)
class BracketState:
    """Entrants are entry ids. A replacement stands for whoever held their seed before."""

    stage: Stage
    seeded: Sequence[int | Slot]
    withdrawn: list[int]
    """The first to leave comes first."""
    replacements: dict[int | None, int]
    matches: dict[int, MatchToAdvance]
    """By number."""
    fed_by: Progress | None = None
    """For a consolation of first-match losers, the main bracket."""

    @cached_property
    def progress(self) -> Progress:
        results = {
            number: Result(self.entrants(match), self.current_entry(match.winner), match.forfeited)
            for number, match in self.matches.items()
            if self.is_final(match)
        }
        under_way = {number: self.entrants(m) for number, m in self.matches.items() if m.begun}
        plan = plan_for(self.stage, len(self.seeded))
        return advance(plan, self.seeded, results, self.withdrawn, under_way)

    def current_entry(self, entry: int | None) -> int | None:
        while entry in self.replacements:
            entry = self.replacements[entry]
        return entry

    def entrants(self, match: MatchToAdvance) -> tuple[int, ...]:
        return tuple(filter(None, (self.current_entry(side.entry) for side in match.sides)))

    def is_final(self, match: MatchToAdvance) -> bool:
        """A result needs confirming, unless one of its sides has since withdrawn."""
        if match.status != Match.Status.FINISHED or not match.contested:
            return False
        confirmed = match.confirmation == Match.Confirmation.CONFIRMED
        return confirmed or any(side.entry in self.withdrawn for side in match.sides)


@dataclass(frozen=True)
class Extent:
    """How much play a bracket holds."""

    matches: int
    """Leaving out a second final."""
    sure_games: int
    tables: int


def knockout_of(competition: Competition) -> Stage | None:
    """The main bracket, and never its consolation."""
    brackets = competition.stages.filter(format__in=formats_with("is_bracket"))
    return brackets.exclude(format__in=formats_with("is_consolation")).last()


def main_of(consolation: Stage) -> Stage:
    if (main := knockout_of(consolation.competition)) is None:
        raise Refusal(f"{consolation} has no main bracket to follow.")
    return main


def left_out(main: Stage) -> list[int]:
    """The numbers of those who will not play in its consolation."""
    return list(main.options.get("left_out", []))


def can_have_playoffs(competition: Competition) -> bool:
    """Where partners change, there are no fixed sides to put in a bracket."""
    return competition.stages.latest("number").handler.fixed_opponents


def settings_of(stage: Stage) -> KnockoutSettings:
    return KnockoutSettings.model_validate(stage.options.get("knockout", {}))


def withdrawals(stage: Stage) -> list[int]:
    """The numbers of those who have withdrawn, in the order that they left."""
    known = {number: order for order, number in enumerate(stage.options.get("withdrawals", []))}
    withdrawn = stage.places.exclude(withdrawn_from=None)
    gone = list(withdrawn.values_list("entry__number", flat=True))
    if stage.handler.is_consolation:
        main = main_of(stage)
        gone = list(dict.fromkeys([*withdrawals(main), *left_out(main), *gone]))
    return sorted(gone, key=lambda number: known.get(number, len(known)))


def table_numbers(stage: Stage, entrants: int) -> list[int]:
    """The first table of each match that can be played at once. Teams take two tables."""
    stride = stage.tables_per_match
    count = stage.competition.table_count or entrants // 2 * stride
    return first_tables(count, stride, stage.competition.tables_out_of_use)


def seed_count(stage: Stage) -> int:
    return stage.places.filter(replaced_by=None).exclude(seed=None).count()


def plan_for(stage: Stage, entrants: int) -> Plan:
    if stage.handler.is_consolation:
        return plan_consolation(entrants)
    settings, double = settings_of(stage), stage.handler.is_double
    return plan_bracket(Shape(entrants, double, settings.third_place, settings.second_final))


def load_bracket(stage: Stage, main: BracketState | None = None) -> BracketState:
    """A knockout that has started, in a few queries however large it is.

    A consolation reads its `main` bracket too, unless that is given.
    """
    columns = ("entry", "entry__number", "seed", "replaced_by")
    places = list(stage.places.order_by("seed").values_list(*columns))
    ids = {number: entry for entry, number, _, _ in places}
    if stage.handler.is_consolation:
        main = main or load_bracket(main_of(stage))
        ids = dict(stage.competition.entries.values_list("number", "pk"))
    matches: dict[int, MatchToAdvance] = {}
    of_match = ("match", "match__status", "match__confirmation")
    sides = MatchSide.objects.filter(match__stage=stage).order_by("position")
    for row in sides.values_list("match__number", *of_match, "pk", "entries", "state", "won"):
        match = matches.setdefault(row[0], MatchToAdvance(row[1], row[2], row[3], []))
        match.sides.append(SideToAdvance(*row[4:]))
    state = BracketState(
        stage=stage,
        seeded=[entry for entry, _, seed, replacement in places if seed and not replacement],
        withdrawn=[ids[number] for number in withdrawals(stage) if number in ids],
        replacements={entry: replacement for entry, _, _, replacement in places if replacement},
        matches=matches,
    )
    if main is None or settings_of(main.stage).consolation is not Takes.FIRST_LOSERS:
        return state
    state = replace(state, replacements=main.replacements | state.replacements)
    seeds = [Slot(state.current_entry(s.entrant), s.bye) for s in first_losers(main.progress)]
    return replace(state, seeded=seeds, fed_by=main.progress)


def earlier_stage(stage: Stage) -> Stage | None:
    return stage.competition.stages.filter(number__lt=stage.number).last()


def follows_halves(stage: Stage) -> bool:
    earlier = earlier_stage(stage)
    return earlier is not None and earlier.ranking_settings.halves


def candidates(stage: Stage) -> list[Entry]:
    """Everyone who could be given a seed."""
    could = Q(places__stage=earlier_stage(stage) or stage, places__withdrawn_from=None)
    if stage.status != Stage.Status.PLANNED:
        could |= Q(places__stage=stage)
    replaced = stage.places.exclude(replaced_by=None).values("entry")
    return list(stage.competition.entries.filter(could).exclude(pk__in=replaced).distinct())


def field_of(stage: Stage) -> list[Entry]:
    """Those in the bracket, top seed first, or who would be if it started now."""
    entries = {entry.pk: entry for entry in candidates(stage)}
    places = stage.places.order_by(F("seed").asc(nulls_last=True), "entry__number")
    earlier = earlier_stage(stage)
    if stage.status != Stage.Status.PLANNED:
        order = list(places.exclude(seed=None).values_list("entry", flat=True))
    elif earlier:
        qualifiers = qualifiers_of(stage)
        order = qualifiers.seeded if qualifiers else list(places.values_list("entry", flat=True))
    else:
        here = set(to_be_drawn(stage, tonights_date(stage.competition.club)))
        order = [entry for entry in places.values_list("entry", flat=True) if entry in here]
    return [entries[entry] for entry in order if entry in entries]


def in_order(entries: list[Entry], how: str) -> list[Entry]:
    """`how` is one of `ORDERS`."""
    if how == "rating":
        return by_rating(entries)
    if how == "random":
        return SystemRandom().sample(entries, len(entries))
    return sorted(entries, key=lambda entry: entry.number)


def qualifiers_of(stage: Stage) -> Qualifiers | None:
    """None unless the knockout is still to start, and its seeds follow an earlier stage's table."""
    earlier = earlier_stage(stage)
    if earlier is None or stage.status != Stage.Status.PLANNED or stage.places.exists():
        return None
    return qualifiers_from(stage, earlier)


def qualifiers_from(stage: Stage, earlier: Stage) -> Qualifiers:
    settings = settings_of(stage)
    return Qualifiers(stage, earlier, settings.qualifiers, half_winners=settings.half_winners)


def by_rating(entries: list[Entry]) -> list[Entry]:
    """The strongest first, by up-to-date ratings. Equals keep the order they were given in.

    Rosters differ in length, so each counts by its mean. Someone with no rating is average.
    """
    if not entries:
        return []
    club = entries[0].competition.club
    refresh_ratings(club)
    forecast = ClubRatings(club).forecast
    prefetch_related_objects(entries, "roster")

    def mean_skill(entry: Entry) -> float:
        players = [place.player_id for place in entry.roster.all()]
        return forecast.strength(players) / max(len(players), 1)

    return sorted(entries, key=mean_skill, reverse=True)


def bracket_of(stage: Stage) -> Bracket:
    """As it stands or, before the start, as it would be drawn now."""
    competition = stage.competition
    title = f"{competition}: {stage}" if stage.number > 1 else competition.name
    names = dict(competition.entries.values_list("pk", "name"))
    names.update(
        stage.places.exclude(former_roster=None).values_list("entry", "former_roster__name")
    )
    awaited = {}
    if stage.status == Stage.Status.PLANNED:
        seeded = [entry.pk for entry in field_of(stage)]
        if len(seeded) < 2:
            earlier = earlier_stage(stage)
            source = f"go through from {earlier}" if earlier else "are here"
            raise Refusal(f"There is no bracket until at least two {source}.")
        progress, played = advance(plan_for(stage, len(seeded)), seeded, {}), {}
    else:
        state = load_bracket(stage)
        progress, awaited = state.progress, awaited_from(state.fed_by) if state.fed_by else {}
        played = {match.number: _play(match, stage) for match in list_matches(stage.matches.all())}
    plays = {
        number: played.get(number) or unplayed(stage, _length(stage, progress.plan, planned))
        for number, planned in progress.plan.numbered.items()
    }
    return Bracket(title, progress, names, plays, awaited)


def unplayed(stage: Stage, games: int) -> Play:
    """A match of the stage that is not stored yet."""
    return Play(games * stage.tables_per_match, all_played=stage.decided_by != Decide.BEST_OF)


def extent_of(stage: Stage, bracket: Bracket) -> Extent:
    settings, plan = settings_of(stage), bracket.plan
    tables = table_numbers(stage, len({e for part in bracket.parts for e in part.progress.seeded}))

    def fewest(games: int) -> int:
        return games // 2 + 1 if stage.decided_by == Decide.BEST_OF else games

    def cost(match: PlannedMatch) -> int:
        return fewest(_length(stage, plan, match))

    sure_games = least_play(plan, cost)
    if bracket.consolation and settings.consolation is Takes.FIRST_LOSERS:
        sure_games += min(fewest(stage.games), *map(cost, plan.numbered.values()))
    elif bracket.consolation:
        sure_games = min(sure_games, fewest(stage.games))
    second_final = plan.shape.double and plan.shape.second_final
    return Extent(
        matches=sum(len(part.plan.numbered) for part in bracket.parts) - second_final,
        sure_games=sure_games,
        tables=len(tables) * stage.tables_per_match,
    )


def _length(stage: Stage, plan: Plan, planned: PlannedMatch) -> int:
    final_games = settings_of(stage).final_games if plan.is_final(planned.spot) else None
    return final_games or stage.games


def _play(match: ListedMatch, stage: Stage) -> Play:
    states = [side.state for side in match.sides]
    contested = set(states) <= _IN_THE_MATCH
    pending = ""
    if contested and match.finished and match.confirmation != Match.Confirmation.CONFIRMED:
        pending = "Disputed" if match.confirmation else "To confirm"
    by_points = stage.decided_by == Decide.POINTS and match.games and not match.counts_games
    return Play(
        best_of=(match.own_games or stage.games) * stage.tables_per_match,
        all_played=(match.own_decided_by or stage.decided_by) != Decide.BEST_OF,
        table=match.table,
        games=tuple(
            BoxGame(g.score, g.winners[0] if len(g.winners) == 1 else None)
            for g in match.begun_games
        ),
        points=tuple(side.points for side in match.sides) if by_points else (),
        absent=tuple(at for at, state in enumerate(states) if state == MatchSide.State.FORFEIT),
        played_by=tuple(side.entry_ids[0] for side in match.sides) if contested else (),
        names=tuple((entry.id, entry.name) for entry in match.entries),
        pending=pending,
        queued=match.status == Match.Status.READY and not match.table,
    )
