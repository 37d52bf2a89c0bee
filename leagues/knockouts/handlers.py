"""The formats that are played as a bracket."""

from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from leagues.knockouts.advancing import advance_bracket, apply_final_settings
from leagues.knockouts.consolation.queries import with_consolation
from leagues.knockouts.drawing.layout import screens
from leagues.knockouts.exports.bracket_svg import bracket_drawing
from leagues.knockouts.queries import (
    bracket_of,
    load_bracket,
    seed_count,
    table_numbers,
    withdrawals,
)
from leagues.knockouts.views import bracket_html
from leagues.models import Match, MatchSide
from leagues.models.stages import Handler, Stage
from scoring.actors import Actor
from scoring.engine import Refusal


class SingleElimination(Handler):
    format = Stage.Format.SINGLE_ELIMINATION
    is_bracket = True
    must_win = True
    always_confirms = True
    can_queue = True
    has_table = False

    def after_result(self, match: Match, by: Actor) -> None:
        # A match gives up its table when it is confirmed, so until then nothing depends on it.
        if match.table_id is None or match.confirmation == Match.Confirmation.CONFIRMED:
            advance_bracket(self.stage, by=by)

    def after_field_changed(self, by: Actor) -> None:
        """A late entry waits for the director to seed it. Nobody seeded can be removed."""
        stage = self.stage
        seeded_sides = MatchSide.objects.filter(match__stage=stage, source=None).count()
        if seed_count(stage) < seeded_sides:
            raise Refusal("They are already in the bracket. Withdraw them instead.")
        stage.refresh_from_db(fields=["options"])
        stage.options["withdrawals"] = withdrawals(stage)
        stage.save(update_fields=["options"])
        advance_bracket(stage, by=by)

    def after_rules_changed(self) -> None:
        if self.stage.status != Stage.Status.PLANNED:
            apply_final_settings(self.stage, load_bracket(self.stage).progress.plan)

    def last_table(self) -> int:
        field = seed_count(self.stage) or self.stage.competition.entries.count()
        return max(table_numbers(self.stage, field), default=0) + self.stage.tables_per_match - 1

    def places(self) -> dict[int, int]:
        begun = self.stage.status != Stage.Status.PLANNED
        return load_bracket(self.stage).progress.places() if begun else {}

    def picture(self) -> str:
        return bracket_html(self.stage)

    def slides(self) -> list[SafeString]:
        """They need leagues/bracket.css."""
        try:
            bracket = with_consolation(self.stage, bracket_of(self.stage))
        except Refusal:
            return []
        return [
            render_to_string(
                "leagues/knockouts/_slide.html",
                {"bracket": part, "drawing": SafeString(bracket_drawing(part, screen))},
            )
            for part in bracket.parts
            for screen in screens(part)
        ]


class DoubleElimination(SingleElimination):
    format = Stage.Format.DOUBLE_ELIMINATION
    is_double = True


class Consolation(SingleElimination):
    format = Stage.Format.CONSOLATION
    is_consolation = True

    def after_field_changed(self, by: Actor) -> None:
        advance_bracket(self.stage, by=by)
