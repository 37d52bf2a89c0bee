"""Plans the rounds of imported matches: those of a league's schedule, or those the file names."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import date

from leagues.competitions.services.fitting import plan_fit
from leagues.files.services.plan import Part, Plan
from leagues.files.services.planned_matches import PlannedMatch, PlannedRound
from leagues.formats.packing import Fixture
from leagues.models import Round, Stage
from scoring.engine import Refusal

MOST_ROUNDS = 30_000
# In a stage's options until its first results come: how often to draw each meeting then.
MEETINGS = "meetings_to_draw"
LEAGUE_TEMPLATE = "weekly-league"


def become_a_league(plan: Plan, part: Part) -> None:
    assert plan.competition
    plan.edit(part.stage, format=Stage.Format.ROUND_ROBIN.value)
    plan.edit(plan.competition, template=LEAGUE_TEMPLATE)


def plan_rounds(plan: Plan, part: Part) -> None:
    stage = part.stage
    if stage.handler.has_schedule:
        if stage.status != Stage.Status.FINISHED:
            _fit_schedule(plan, part)
    else:
        _name_rounds(part, [match for match in part.matches if match.is_new and match.has_result])
        if part.field_changed and part.is_scheduled:
            plan.report.note(f"Newcomers join {stage}, from its next draw on.")
    if part.matches and stage.status == Stage.Status.PLANNED and not stage.handler.is_bracket:
        plan.edit(stage, status=Stage.Status.RUNNING.value)


def arrival_id(index: int) -> int:
    """Stands for the part's match at that index in its `fit`, if the match is not saved yet."""
    return -1 - index


def _fit_schedule(plan: Plan, part: Part) -> None:
    leaving = {entry.pk for entry in part.leftovers}
    stage, arrivals, moves = part.stage, [], part.field_changed or bool(leaving)
    newcomers = {entry for entry, place in part.places.items() if not place.pk}
    has_plan = part.is_scheduled and "schedule" in stage.options
    for index, match in enumerate(part.matches):
        entrants = tuple(entry for side in match.sides for entry in side)
        # A meeting more than the schedule owes is in no round.
        is_extra = match.is_new and has_plan and newcomers.isdisjoint(entrants)
        if len(entrants) == 2 == len(match.sides) and not is_extra:
            pk = match.stored.id if match.stored else arrival_id(index)
            arrivals.append(Fixture(entrants, pk, match.night, match.has_result, match.has_games))
            moves |= not match.stored or match.stored.night != match.night
    if not moves:
        return
    places = [place for entry, place in part.places.items() if entry not in leaving]
    meetings = stage.options.get(MEETINGS)
    part.fit = fit = plan_fit(
        stage, places, arrivals, is_drawn=part.is_scheduled, meetings=meetings, leaving=leaving
    )
    if fit:
        options = {k: v for k, v in stage.options.items() if k not in {MEETINGS, "schedule"}}
        drawn = {"schedule": fit.plan.model_dump(mode="json")} if fit.plan else {}
        plan.edit(stage, options=options | drawn)
        plan.report.schedule_changes = fit.words


def _name_rounds(part: Part, matches: Sequence[PlannedMatch]) -> None:
    """Rounds are added only where that disturbs no draw."""
    named = {match: match.record.round for match in matches if match.record and match.record.round}
    if not named:
        return
    restarts = _numbers_restart(named)
    labels = {match: (name, match.night if restarts else None) for match, name in named.items()}
    days: defaultdict[tuple[str, date | None], Counter[date]] = defaultdict(Counter)
    for match, label in labels.items():
        days[label][match.night] += 1
    existing = list(part.stage.rounds.select_related("night")) if part.stage.pk else []
    rounds = {
        (r.title or str(r.number), r.night.date if restarts else None): PlannedRound(
            r.number, r.title, r.night.date
        )
        for r in existing
    }
    if all(round_.status == Round.Status.CLOSED for round_ in existing):
        taken = {round_.number for round_ in existing}
        own = {} if restarts else {label: int(label[0]) for label in days if _is_number(label[0])}
        own = {label: number for label, number in own.items() if number not in taken}
        last = max([0, *taken, *own.values()])
        for label, counted in days.items():
            if label not in rounds:
                number, title = own.get(label) or (last := last + 1), label[0]
                night = counted.most_common(1)[0][0]
                rounds[label] = PlannedRound(number, "" if _is_number(title) else title, night)
        if last > MOST_ROUNDS:
            raise Refusal(
                f"A competition holds {MOST_ROUNDS:,} rounds. Leave out the “round” column."
            )
    for match, label in labels.items():
        match.round = rounds.get(label)


def _is_number(label: str) -> bool:
    return label.isascii() and label.isdigit() and len(label) < 5


def _numbers_restart(rounds: dict[PlannedMatch, str]) -> bool:
    """Whether each night has a round 1 of its own: someone plays one round on two nights."""
    nights: dict[tuple[str, int], date] = {}
    return any(
        nights.setdefault((name, entry), match.night) != match.night
        for match, name in rounds.items()
        for side in match.sides
        for entry in side
    )
