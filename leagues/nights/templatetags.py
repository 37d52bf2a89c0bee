"""What the desk knows, for the pages that correct results and the one that starts a bracket."""

from django import template

from leagues.competitions.services.stages import current_stage
from leagues.models import Competition
from leagues.nights.services.corrections import corrected_draw
from leagues.planning.queries import forecast_with_bracket

register = template.Library()
register.simple_tag(forecast_with_bracket)


@register.inclusion_tag("leagues/nights/_corrected_draw.html")
def corrected_draw_notice(competition: Competition) -> dict[str, object]:
    return {"competition": competition, "corrected": corrected_draw(current_stage(competition))}
