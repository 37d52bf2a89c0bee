"""Sign-up on other features' pages."""

from django import template

from leagues.core.access import may_read
from leagues.core.entries_open import takes_sign_ups
from leagues.core.live import Context
from leagues.models import Competition
from leagues.sign_ups.forms import WHAT_A_PLACE_IS, SignUpForm
from leagues.sign_ups.queries import SignUpList, left_to_do

register = template.Library()
register.filter(takes_sign_ups)
register.filter(left_to_do)


@register.inclusion_tag("leagues/sign_ups/_form.html", takes_context=True)
def sign_up_form(
    context: template.RequestContext,
    competition: Competition,
    form: SignUpForm | None = None,
    action: str = "",
) -> Context:
    """Not for a page that visitors share. It names nobody."""
    return {
        "competition": competition,
        "form": form or SignUpForm(competition=competition),
        "action": action or competition.url("sign-up-form"),
        "free": SignUpList(competition).free,
        # Whether the number falls would tell a stranger if the name that they gave is playing.
        "shows_count": may_read(competition.club, context["request"]),
        "what_a_place_is": WHAT_A_PLACE_IS[competition.entry_kind],
    }
