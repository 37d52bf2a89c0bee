"""Where a result can be only a winner. It counts for wins, so it is refused where points decide."""

from leagues.formats.deciding import Decide
from leagues.matches.length import length_of, usual_length
from leagues.models import Match, Stage
from leagues.ranking.wording import MEASURES
from scoring.engine import Refusal


def why_score_needed(stage: Stage, match: Match | None = None) -> str:
    """Empty if a game of the stage, or of this match in it, can have a winner and no score."""
    measure = stage.ranking_settings.measure
    if stage.handler.has_table and measure.needs_scores:
        return (
            f"{stage.competition} is ranked by {MEASURES[measure]}, so each game needs its score. "
            "To record only who won, rank it by wins in its settings."
        )
    games, decided_by = length_of(match) if match else usual_length(stage)
    if games > 1 and decided_by is Decide.POINTS:
        return "The most points over its games wins a match here, so each game needs its score."
    return ""


def check_winner_alone(match: Match, winner: int | None) -> int:
    if winner is None:
        raise Refusal("Give each side’s score, or say who won.")
    if why := why_score_needed(match.stage, match):
        raise Refusal(why)
    return winner
