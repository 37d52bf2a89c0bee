"""Ties that no rule can break, and the organiser's decisions on them."""

from collections.abc import Sequence
from itertools import groupby

from leagues.core.log import listed, log
from leagues.core.writes import competition_write
from leagues.models import Entry, Stage
from leagues.ranking.settings import TieBreak
from leagues.ranking.standings import StandingsRow
from leagues.standings.queries import Standings, standings_for
from scoring.actors import Actor
from scoring.engine import Refusal

NO_LONGER_LEVEL = "The standings have changed, and those no longer share a place."


def shared_places(standings: Standings) -> list[list[StandingsRow]]:
    sharing = (row for row in standings.rows if row.shares_place and row.qualified)
    return [list(rows) for _, rows in groupby(sharing, lambda row: (row.division, row.rank))]


def decide_tie(stage: Stage, order: Sequence[Entry], *, by: Actor) -> None:
    """Put entries that share a place in order, best first. It holds while they are level."""
    with competition_write(stage.competition, reload=stage):
        ties = [sorted(row.entry for row in rows) for rows in shared_places(standings_for(stage))]
        if sorted(entry.pk for entry in order) not in ties:
            raise Refusal(NO_LONGER_LEVEL)
        settings = stage.ranking_settings
        if TieBreak.BY_HAND not in settings.tie_breaks:
            update = {"tie_breaks": (*settings.tie_breaks, TieBreak.BY_HAND)}
            stage.ranking = settings.model_copy(update=update).model_dump(mode="json")
        stage.tie_decisions.append([entry.number for entry in order])
        stage.save(update_fields=["ranking", "tie_decisions"])
        log(stage.competition, by, "Decided a tie: ", *listed(list(order), ", then "), ".")


def undo_decision(stage: Stage, numbers: Sequence[int], *, by: Actor) -> None:
    """Take back the decision that put the entries with these numbers in this order."""
    with competition_write(stage.competition, reload=stage):
        if list(numbers) not in stage.tie_decisions:
            return
        stage.tie_decisions.remove(list(numbers))
        stage.save(update_fields=["tie_decisions"])
        entries = list(stage.competition.entries.filter(number__in=numbers))
        log(stage.competition, by, "Took back the decision between ", *listed(entries), ".")
