"""Makes the rounds that an undo has emptied playable again, however they have changed since."""

from collections.abc import Iterable

from django.db.models import Q

from leagues.competitions.services.schedule import plan_of, redraw_rounds_to_come
from leagues.files.services.journal import remembered
from leagues.matches.services.matches import begun_games
from leagues.matches.services.rounds import first_unplayed_round
from leagues.models import Import, Match, MatchSide, Round, Stage
from scoring.actors import Actor


def was_refitted(batch: Import) -> bool:
    return bool(_moved(batch))


def reopen_rounds(batch: Import, emptied: Iterable[Match], by: Actor) -> None:
    """Call it once the results are gone from these matches, and the journal is put back."""
    rounds = {match.round_id for match in emptied if plan_of(match.stage)}
    statuses = remembered(batch, Round, "status")
    rounds -= {pk for pk, status in statuses.items() if status == Round.Status.CLOSED}
    Round.objects.filter(pk__in=rounds, status=Round.Status.CLOSED).exclude(
        Q(pk__in=begun_games().filter(match__round__in=rounds).values("match__round"))
        | Q(matches__sides__state=MatchSide.State.FORFEIT)
    ).update(status=Round.Status.SCHEDULED)

    latest: dict[Stage, int] = {}
    for match, round_ in _moved(batch):
        # The night that the journal put back was that of the match's old round.
        Match.objects.filter(pk=match.pk).update(night=round_.night_id)
        latest[match.stage] = max(latest.get(match.stage, 0), round_.number)
    for stage, number in latest.items():
        plan = plan_of(stage)
        if plan and stage.status == Stage.Status.RUNNING and number >= first_unplayed_round(stage):
            redraw_rounds_to_come(stage, plan, by=by)


def _moved(batch: Import) -> list[tuple[Match, Round]]:
    """The matches that fitting the schedule has put into another round, each with that round."""
    rounds = remembered(batch, Match, "round_id")
    matches = Match.objects.select_related("round", "stage").in_bulk(rounds)
    return [(m, m.round) for pk, m in matches.items() if m.round and m.round_id != rounds[pk]]
