"""What each format does after a result or a change in who is playing.

Both run inside the transaction that made the change, and may refuse it.
"""

from leagues.competitions.services.schedule import follow_field
from leagues.knockouts.services.advancing import follow_bracket_field, follow_bracket_result
from leagues.models import Match, Stage
from leagues.nights.services.clock import follow_head_table
from scoring.actors import Actor


def after_result(match: Match, by: Actor) -> None:
    """The match's result, or its confirmation, has changed."""
    follow_head_table(match)
    if match.stage.is_bracket:
        follow_bracket_result(match, by=by)


def after_field_changed(stage: Stage, by: Actor) -> None:
    """Someone has entered, left, come back or changed division."""
    if stage.format == Stage.Format.ROUND_ROBIN:
        follow_field(stage, by=by)
    elif stage.is_bracket:
        follow_bracket_field(stage, by=by)
