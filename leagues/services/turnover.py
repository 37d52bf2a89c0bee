"""Going on from one round to the next."""

from django.db.models import Q

from leagues.models import Match, Round
from leagues.services.changes import changing
from leagues.services.clock import HEAD_TABLE
from leagues.services.matches import discard_empty_games
from leagues.services.night_options import options_of
from leagues.services.rounds import close_round, open_round
from scoring.actors import Actor
from scoring.engine import resolve_rules


def begin_round(round_: Round, *, by: Actor) -> None:
    """Open a round, and close the earlier ones that are over or belong to another night."""
    stage = round_.stage
    with changing(stage.competition):
        stage.refresh_from_db()
        unfinished = stage.matches.exclude(status=Match.Status.FINISHED)
        still_playing = unfinished.filter(night=round_.night).exclude(round=None).values("round")
        earlier = stage.rounds.filter(status=Round.Status.OPEN, number__lt=round_.number)
        for over in earlier.filter(~Q(pk__in=still_playing) | ~Q(night=round_.night)):
            close_round(over, by=by)
        open_round(round_, by=by)
        set_head_table(round_)


def set_head_table(round_: Round) -> None:
    """Give the head table its own score to play to, unless it has begun."""
    stage = round_.stage
    options = options_of(stage)
    target = options.head_table_target if options.with_head_table else None
    rules = resolve_rules(stage.rule_set, {"target": target}).as_json() if target else None
    for match in round_.matches.filter(table__number=HEAD_TABLE, status=Match.Status.READY):
        if match.own_rules != rules:
            match.own_rules = rules
            match.save(update_fields=["own_rules"])
            discard_empty_games(match)
