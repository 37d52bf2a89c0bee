"""The format that is scheduled in advance."""

from leagues.competitions.competition_templates import TEMPLATES
from leagues.competitions.services import pinning, schedule
from leagues.models import Match
from leagues.models.stages import Handler, Stage
from scoring.actors import Actor


class RoundRobin(Handler):
    format = Stage.Format.ROUND_ROBIN
    has_schedule = True
    fixed_opponents = True
    can_queue = True

    @property
    def queues_for_tables(self) -> bool:
        """A league's playoffs may have a number of tables, and its season keeps its schedule."""
        return self.deals_pools() and super().queues_for_tables

    def deals_pools(self) -> bool:
        template = TEMPLATES.get(self.stage.competition.template)
        return bool(template and template.then_a_knockout)

    def result_stands_alone(self, match: Match) -> bool:
        return True

    def after_match_moved(self, match: Match, by: Actor) -> None:
        pinning.seat_postponed(self.stage, match)

    def after_field_changed(self, by: Actor) -> None:
        """A withdrawal alone moves nothing, so that printed schedules stay right."""
        if self.stage.status != Stage.Status.FINISHED:
            schedule.reschedule(self.stage, by=by)
