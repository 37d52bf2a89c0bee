"""`{% corrected_draw_notice competition %}`, for the pages on which results are corrected."""

from django import template

from leagues.competitions.services.stages import current_stage
from leagues.models import Competition
from leagues.nights.services.corrections import corrected_draw

register = template.Library()


@register.inclusion_tag("leagues/nights/_corrected_draw.html")
def corrected_draw_notice(competition: Competition) -> dict[str, object]:
    return {"competition": competition, "corrected": corrected_draw(current_stage(competition))}
