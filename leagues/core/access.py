"""Who may see and change a club. Every lookup starts from the club in the address.

Each decorator turns the route's `club` slug into a Club or, where the route also has a
`competition`, turns both into that Competition, and passes it as the view's second argument.

A private club is read with its private link, and one part of it with an address key or by a phone
that keeps score there. Links that hold a key must never go in a live fragment, which is shared.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial, wraps
from typing import Any, TypeVar

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.db.models import F, Q, prefetch_related_objects
from django.db.models.functions import Left
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.deprecation import MiddlewareMixin
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from leagues.core.names import in_name_order
from leagues.core.writes import locked
from leagues.models import Club, Competition, Membership, Night, Table
from leagues.models.nights import CODE_LENGTH
from pitchleague.plumbing.compiled import CompiledQuery
from pitchleague.plumbing.links import public_link
from scoring.engine import Refusal
from scoring.models import Scorer
from scoring.views.access import actor_of

View = Callable[..., HttpResponseBase]
AnyView = TypeVar("AnyView")

_COMPETITION = CompiledQuery(Competition.objects.select_related("club"), "club__slug", "slug")

# An address with one of these leads to a club, to a game, or to something behind a key.
_UNINDEXED_PARAMETERS = {"club", "game_id", "key", "token"}

# Filled at start-up. Each runs under the lock around every organiser's page of a competition,
# and is given the request, the competition and a function that runs the view.
COMPETITION_PAGE_WRAPPERS: list[View] = []

_read_or_post = require_http_methods(["GET", "HEAD", "POST"])


def role_in(club: Club, request: HttpRequest) -> str:
    """The visitor's role in the club, or "" for none."""
    if not request.user.is_authenticated:
        return ""
    # The user is loaded afresh for each request, so this is one query for the whole of it.
    prefetch_related_objects([request.user], "memberships")
    return next((own.role for own in request.user.memberships.all() if own.club_id == club.pk), "")


def own_clubs(request: HttpRequest) -> list[Club]:
    """Those that the visitor organises."""
    user = request.user
    return in_name_order(
        Club.objects.filter(memberships__user=user) if user.is_authenticated else ()
    )


def is_owner(club: Club, request: HttpRequest) -> bool:
    return role_in(club, request) == Membership.Role.OWNER


def may_read(club: Club, request: HttpRequest) -> bool:
    if club.is_public:
        return True
    # A program keeps no cookies, so it sends the key with every request.
    keys = (request.COOKIES.get(link_cookie(club), ""), request.GET.get("key", ""))
    has_link = any(constant_time_compare(key, club.link_key) for key in keys)
    return has_link or bool(role_in(club, request))


def link_cookie(club: Club) -> str:
    return f"club-{club.slug}"


def club_page(view: View) -> View:
    """A read-only page for anyone who may read the club. To others, a private club is a 404."""
    return require_safe(club_form_page(view))


def club_form_page(view: View) -> View:
    """The same for a page that also takes a form."""

    @_read_or_post
    @wraps(view)
    def page(request: HttpRequest, club: str, competition: str = "", **rest: Any) -> Any:
        found, scope = _find(club, competition)
        if not (may_read(found, request) or _may_read_part(found, scope, request)):
            if keeps_score_in(found, request):
                raise PermissionDenied("This page needs the club's private link. Ask an organiser.")
            raise Http404
        vars(request)["noindex"] = not found.is_listed
        return view(request, scope, **rest)

    return page


def organiser_page(view: View) -> View:
    """For the club's organisers. An uncaught refusal is shown on the page they came from."""
    return _members_page(view, Membership.Role.values, "Only this club's organisers can do that.")


def organiser_button(view: View) -> View:
    """The same for an address that only takes a POST."""
    return require_POST(organiser_page(view))


def owner_page(view: View) -> View:
    return _members_page(view, [Membership.Role.OWNER], "Only the club's owner can do that.")


@contextmanager
def write_lock(
    request: HttpRequest, scope: Club | Competition, check_role: Callable[[], None]
) -> Iterator[None]:
    """Around an organiser's whole write, so that the view reads every row under the lock."""
    with locked(scope):
        if request.user.is_authenticated:  # They may have been removed during the wait.
            request.user.refresh_from_db(fields=["memberships"])
        check_role()
        yield


def locks_for_itself(view: AnyView) -> AnyView:
    """For a write that does slow work first, or locks more than the competition in its address.

    Put it under `organiser_page`, or on an API view's class.
    """
    view.locks_for_itself = True  # type: ignore[attr-defined]
    return view


def go_back(request: HttpRequest, fallback: str) -> HttpResponse:
    """Return to the page whose form was posted."""
    came_from = request.headers.get("Referer", "") if request.method == "POST" else ""
    safe = url_has_allowed_host_and_scheme(came_from, {request.get_host()})
    return redirect(came_from if safe else fallback)


def address_key(club: Club, path: str) -> str:
    """Opens this one address, for a calendar app or a frame, which keep no cookies.

    It is made from the private link and cannot be turned back into it. Replacing that ends it.
    """
    return salted_hmac("address key", path, club.link_key, algorithm="sha256").hexdigest()[:32]


def keeps_score_in(scope: Club | Competition, request: HttpRequest) -> bool:
    """Whether a card, a code or a link that is still valid has let this phone in to a game here."""
    phone = actor_of(request).phone
    if not phone:
        return False
    field = "competition__club" if isinstance(scope, Club) else "competition"
    cards = Table.objects.filter(**{field: scope}).values("key")
    codes = Night.objects.filter(**{field: scope}).values("code")
    scorers = Scorer.objects.filter(phone=phone, **{f"game__link__{field}": scope})
    still_valid = (
        Q(key__in=cards)
        | Q(key__contains="/", code__in=codes)
        | Q(key=F("game__link__match__key"))
        | Q(key=F("game__key"))
    )
    return scorers.alias(code=Left("key", CODE_LENGTH)).filter(still_valid).exists()


def feed_link(request: HttpRequest, club: Club, path: str) -> str:
    """For a calendar or a frame. A private club's carries a key that opens nothing else."""
    return public_link(request, path if club.is_public else f"{path}?key={address_key(club, path)}")


def standings_link(request: HttpRequest, competition: Competition) -> str:
    """It holds the private link only for someone who already has that, or runs the club."""
    club = competition.club
    if club.is_public or not may_read(club, request):
        return public_link(request, competition.get_absolute_url())
    path = reverse("private-link", args=[club.slug, club.link_key], query={"to": competition.slug})
    return public_link(request, path)


class NoIndexMiddleware(MiddlewareMixin):
    """Tells search engines to leave out whatever belongs to a club, unless its owner listed it.

    It sets a header, which also covers files. base.html says the same from `request.noindex`.
    """

    def process_view(
        self, request: HttpRequest, view: object, args: object, parameters: dict[str, Any]
    ) -> None:
        vars(request)["noindex"] = not _UNINDEXED_PARAMETERS.isdisjoint(parameters)

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        if vars(request).get("noindex"):
            response["X-Robots-Tag"] = "noindex"
        return response


def _members_page(view: View, roles: list[str], denial: str) -> View:
    @_read_or_post
    @wraps(view)
    def page(request: HttpRequest, club: str, competition: str = "", **rest: Any) -> Any:
        if not request.user.is_authenticated:
            return redirect_to_login(request.get_full_path())
        found, scope = _find(club, competition)

        def check_role() -> None:
            if role_in(found, request) not in roles:
                raise PermissionDenied(denial) if may_read(found, request) else Http404

        check_role()
        locks = request.method == "POST" and not hasattr(view, "locks_for_itself")
        try:
            with write_lock(request, scope, check_role) if locks else nullcontext():
                respond = partial(view, request, scope, **rest)
                for wrapper in COMPETITION_PAGE_WRAPPERS if isinstance(scope, Competition) else ():
                    respond = partial(wrapper, request, scope, respond)
                return respond()
        except Refusal as refusal:
            messages.error(request, str(refusal))
            return go_back(request, scope.get_absolute_url())

    return page


def _may_read_part(club: Club, scope: Club | Competition, request: HttpRequest) -> bool:
    has_key = constant_time_compare(request.GET.get("key", ""), address_key(club, request.path))
    return isinstance(scope, Competition) and (has_key or keeps_score_in(scope, request))


def _find(club: str, competition: str) -> tuple[Club, Club | Competition]:
    if not competition:
        found = get_object_or_404(Club, slug=club)
        return found, found
    if (scope := _COMPETITION.first(club, competition)) is None:
        raise Http404
    return scope.club, scope
