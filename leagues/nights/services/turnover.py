"""Going on from one round to the next."""

from django.db.models import Q

from leagues.core.writes import competition_write
from leagues.matches.services.rounds import close_round, open_round
from leagues.models import Match, Round
from leagues.nights.services.options import set_head_table
from scoring.actors import Actor


def begin_round(round_: Round, *, by: Actor) -> None:
    """Open a round, and close the earlier ones that are over or belong to another night."""
    stage = round_.stage
    with competition_write(stage.competition):
        stage.refresh_from_db()
        unfinished = stage.matches.exclude(status=Match.Status.FINISHED)
        still_playing = unfinished.filter(night=round_.night).exclude(round=None).values("round")
        earlier = stage.rounds.filter(status=Round.Status.OPEN, number__lt=round_.number)
        for over in earlier.filter(~Q(pk__in=still_playing) | ~Q(night=round_.night)):
            close_round(over, by=by)
        open_round(round_, by=by)
        set_head_table(round_)
