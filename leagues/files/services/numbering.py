"""The rounds that a file's new matches belong to."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from datetime import date

from leagues.files.services.job import Job
from leagues.files.services.planned import ImportedMatch
from leagues.models import Night, Round, Stage
from scoring.engine import Refusal

MOST_ROUNDS = 30_000


def rounds_for(
    job: Job, stage: Stage, plans: Sequence[ImportedMatch], nights: dict[date, Night]
) -> list[Round | None]:
    """Each new match's round. Rounds are added only where that disturbs no schedule."""
    restarts = _numbers_restart(plans)
    labels = [(plan.record.round, plan.night if restarts else None) for plan in plans]
    days: defaultdict[tuple[str, date | None], Counter[date]] = defaultdict(Counter)
    for label, plan in zip(labels, plans, strict=True):
        if plan.record.round:
            days[label][plan.night] += 1
    existing = list(stage.rounds.select_related("night"))
    rounds: dict[Hashable, Round] = {
        (r.title or str(r.number), r.night.date if restarts else None): r for r in existing
    }
    if any(round_.status != Round.Status.CLOSED for round_ in existing):
        return list(map(rounds.get, labels))
    taken = {round_.number for round_ in existing}
    own = {} if restarts else {label: int(label[0]) for label in days if _is_number(label[0])}
    own = {label: number for label, number in own.items() if number not in taken}
    last, made = max([0, *taken, *own.values()]), []
    for label, counted in days.items():
        if label not in rounds:
            number = own.get(label) or (last := last + 1)
            rounds[label] = Round(
                stage=stage,
                number=number,
                title="" if _is_number(label[0]) else label[0],
                night=nights[counted.most_common(1)[0][0]],
                status=Round.Status.CLOSED,
            )
            made.append(rounds[label])
    if last > MOST_ROUNDS:
        raise Refusal(f"A competition holds {MOST_ROUNDS:,} rounds. Leave out the “round” column.")
    job.journal.add(Round, (round_.pk for round_ in Round.objects.bulk_create(made)))
    return list(map(rounds.get, labels))


def _is_number(label: str) -> bool:
    return label.isascii() and label.isdigit() and len(label) < 5


def _numbers_restart(plans: Sequence[ImportedMatch]) -> bool:
    """Whether each night has a round 1 of its own: someone plays one round on two nights."""
    nights: dict[tuple[str, int], date] = {}
    return any(
        nights.setdefault((plan.record.round, entry), plan.night) != plan.night
        for plan in plans
        if plan.record.round
        for side in plan.sides
        for entry in side
    )
