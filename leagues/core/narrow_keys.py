"""Ways to read one part of a private club without its private link."""

from django.db.models import F, Q, QuerySet
from django.db.models.functions import Left
from django.http import HttpRequest
from django.utils.crypto import constant_time_compare, salted_hmac

from leagues.models import Club, Competition, Night, Table
from leagues.models.nights import CODE_LENGTH
from scoring.models import Scorer
from scoring.views.access import actor_of


def address_key(club: Club, path: str) -> str:
    """Opens this one address, for a calendar app or a frame, which keep no cookies.

    It is made from the private link and cannot be turned back into it. Replacing that ends it.
    """
    return salted_hmac("address key", path, club.link_key, algorithm="sha256").hexdigest()[:32]


def has_address_key(club: Club, request: HttpRequest) -> bool:
    return constant_time_compare(request.GET.get("key", ""), address_key(club, request.path))


def keeps_score_in(scope: Club | Competition, request: HttpRequest) -> bool:
    """Whether a card, a code or a link that is still good has let this phone in to a game here."""
    phone = actor_of(request).phone
    return bool(phone) and _scorers(scope).filter(phone=phone).exists()


def _scorers(scope: Club | Competition) -> QuerySet[Scorer]:
    field = "competition__club" if isinstance(scope, Club) else "competition"
    cards = Table.objects.filter(**{field: scope}).values("key")
    codes = Night.objects.filter(**{field: scope}).values("code")
    scorers = Scorer.objects.filter(**{f"game__link__{field}": scope})
    return scorers.alias(code=Left("key", CODE_LENGTH)).filter(
        Q(key__in=cards)
        | Q(key__contains="/", code__in=codes)
        | Q(key=F("game__link__match__key"))
        | Q(key=F("game__key"))
    )
