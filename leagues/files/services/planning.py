"""Makes an import's plan, for the club and the competition that the file is meant for."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from leagues.core.names import CLUB_PAGES, choose_slug, clean_name
from leagues.core.writes import check_not_over
from leagues.files.reading.choices import Choices, Kind
from leagues.files.reading.layout import Shape
from leagues.files.reading.name_matching import Entrant, NameMatcher
from leagues.files.reading.read import Reading
from leagues.files.services.journal import History
from leagues.files.services.plan import EntryKind, Part, Plan
from leagues.files.services.report import Report
from leagues.files.services.results import plan_results
from leagues.files.services.rosters import plan_roster
from leagues.files.services.scheduling import MEETINGS, become_a_league, plan_rounds
from leagues.limits import PLAYERS_IN_A_CLUB
from leagues.models import Club, Competition, Stage, StageEntry
from leagues.ranking.settings import Measure, RankingSettings, TieBreak
from pitchleague.plumbing.gone import unless_gone
from scoring.actors import Actor
from scoring.engine import PRESETS, Refusal, resolve_rules
from scoring.engine.wording import counted

MOST_MEETINGS = 10

_USUAL_GAME = PRESETS["four-point"]
_BY_POINTS = RankingSettings(measure=Measure.TOTAL_POINTS, tie_breaks=(TieBreak.BY_HAND,))


@dataclass(frozen=True)
class Destination:
    """With neither `competition` nor `new_name`, a roster goes to the club alone.

    A club that is not saved yet is founded with the import.
    """

    club: Club
    competition: Competition | None = None
    new_name: str = ""
    new_slug: str = ""
    # The rest are for a competition that is new, or that has no schedule and no result yet.
    preset: str = ""
    target: int | None = None
    rank_players: bool = False
    # Makes it a league, in which every two meet this often.
    meetings: int | None = None

    @classmethod
    def from_options(cls, club: Club, slug: str, options: Mapping[str, Any]) -> Self:
        """With no competition at `slug`, one is made, under the `name` option or else the slug."""
        competition = club.competitions.filter(slug=slug).first() if slug and club.pk else None
        name = "" if competition else options.get("name") or name_from_slug(slug)
        rules = options.get("rules", ""), options.get("target")
        return cls(
            club, competition, name, slug, *rules, options["rank_players"], options.get("meetings")
        )

    def free_slug(self) -> str:
        """The new competition's address."""
        taken = self.club.competitions.values_list("slug", flat=True) if self.club.pk else []
        name = clean_name(self.new_name)
        return choose_slug(name, self.new_slug, taken={*CLUB_PAGES, *taken}, fallback="season")


def name_from_slug(slug: str) -> str:
    return slug.replace("-", " ").replace("_", " ").title()


def make_plan(
    destination: Destination,
    reading: Reading,
    choices: Choices,
    *,
    roster: Reading | None,
    name: str,
    by: Actor,
) -> Plan:
    """It only reads. `roster` is another sheet of the same workbook, to bring in first."""
    club, report = destination.club, Report(reading)
    competition, stages = _competition(destination)
    players = {player.name: player for player in club.players.all()} if club.pk else {}
    is_new = not club.pk or (competition and not competition.pk)
    history = History([] if is_new else club.imports.filter(competition=competition))
    names = _name_matcher(competition, list(players), choices.same)
    parts = list(map(Part, stages))
    plan = Plan(club, competition, parts, players, names, history, choices, report, name, by)
    if competition:
        _apply_options(plan, competition, destination)
    if choices.kind is Kind.ROSTER:
        report.lines += plan_roster(plan, reading.contents.roster)
    elif competition is None:
        raise Refusal("Results belong to a competition. Choose one, or name a new one.")
    elif reading.contents.results:
        if roster:
            _bring_roster(plan, roster)
        plan_results(plan, competition)
    _list_newcomers(plan)
    for part in () if report.blocking else plan.parts:
        plan_rounds(plan, part)
    if destination.competition and report.changes:
        check_not_over(destination.competition)
    report.lines.sort(key=lambda line: line.row)
    report.digest = plan.digest()
    return plan


@unless_gone()
def _competition(destination: Destination) -> tuple[Competition | None, list[Stage]]:
    club = destination.club
    if destination.competition:
        competition = club.competitions.get(pk=destination.competition.pk)
        return competition, list(competition.stages.all())
    if not destination.new_name:
        return None, []
    competition = Competition(
        club=club,
        name=clean_name(destination.new_name),
        slug=destination.free_slug(),
        template="open-play",
        entry_kind=EntryKind.PLAYER.value,
    )
    season = Stage(competition=competition, number=1, name="Season", format=Stage.Format.OPEN)
    season.rules, season.rules_name = _USUAL_GAME.rules.as_json(), _USUAL_GAME.title
    season.ranking = RankingSettings().model_dump(mode="json")
    return competition, [season]


def _name_matcher(
    competition: Competition | None, players: list[str], same: Mapping[str, str]
) -> NameMatcher:
    if competition is None or not competition.pk:
        return NameMatcher(players, [], same)
    gone = StageEntry.objects.filter(stage__competition=competition).exclude(withdrawn_from=None)
    withdrawn = set(gone.values_list("entry", flat=True))
    entrants = [
        Entrant(e.team_name, tuple(map(str, e.players)), e.pk, e.number, e.pk in withdrawn)
        for e in competition.entries.prefetch_related("roster__player")
    ]
    return NameMatcher(players, entrants, same)


def _apply_options(plan: Plan, competition: Competition, destination: Destination) -> None:
    part, names = plan.current, plan.names
    stage, preset, target = part.stage, destination.preset, destination.target
    has_results = stage.pk and (stage.matches.exists() or stage.night_totals.exists())
    plan.is_blank = len(plan.parts) == 1 and not stage.handler.has_draw and not has_results
    rules = resolve_rules(preset or stage.rule_set, None if target is None else {"target": target})
    if plan.is_blank:
        is_grid = plan.report.reading.layout.shape is Shape.GRID
        if is_grid and stage.ranking_settings == RankingSettings():
            plan.edit(stage, ranking=_BY_POINTS.model_dump(mode="json"))
        if preset or target is not None:
            plan.edit(stage, rules=rules.as_json())
        if preset:
            plan.edit(stage, rules_name=PRESETS[preset].title, preset=preset)
        if destination.meetings:
            become_a_league(plan, part)
            plan.edit(stage, options=stage.options | {MEETINGS: destination.meetings})
    elif rules != stage.rule_set:
        raise Refusal(
            f"{competition} is already under way with other rules. Leave out the rules and "
            "the target, or change them in its settings."
        )
    names.shares_players = not any(part.stage.handler.has_draw for part in plan.parts)
    names.ranks_players = competition.entry_kind == EntryKind.PLAYER
    plan.decides_kind = plan.is_blank and not names.entrants
    if plan.decides_kind:
        names.ranks_players = destination.rank_players
    elif destination.rank_players and not names.ranks_players:
        raise Refusal(f"{competition} already ranks pairs or teams, so it cannot rank players.")


def _bring_roster(plan: Plan, roster: Reading) -> None:
    lines, sheet = plan_roster(plan, roster.contents.roster), f"“{roster.tab.name}”"
    faults = [(line.row, line.remark) for line in lines if line.effect.blocks_saving]
    for row, why in sorted([*faults, *roster.contents.faults])[:1]:
        raise Refusal(f"On the sheet {sheet}, row {row}: {why}")
    plan.rostered = [entrant.id for entrant in plan.new_entrants]
    plan.report.note(f"The roster comes from the sheet {sheet}: {counted(len(lines), 'row')}.")
    for note in roster.notes:
        plan.report.note(f"On the sheet {sheet}: {note}")


def _list_newcomers(plan: Plan) -> None:
    names, report, new = plan.names, plan.report, plan.new_entrants
    report.new_players = [plan.player(name).name for name in names.person.new]
    report.new_entries = list(map(str, new))
    report.doubts = names.person.doubts() + names.team.doubts()
    for player, regular in names.person.stand_ins:
        report.note(f"{player} is read as a substitute for {regular}.")
    if (total := len(plan.players)) > PLAYERS_IN_A_CLUB and report.new_players:
        raise Refusal(f"A club holds {PLAYERS_IN_A_CLUB:,} players, and this would make {total:,}.")
    if plan.competition and plan.decides_kind and new:
        in_pairs = all(len(entrant.players) in {0, 2} for entrant in new)
        kind = EntryKind.PARTNERSHIP if in_pairs else EntryKind.TEAM
        plan.edit(
            plan.competition, entry_kind=(EntryKind.PLAYER if names.ranks_players else kind).value
        )
