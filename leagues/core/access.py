"""Who may see and change a club. Every lookup starts from the club in the address.

Each decorator turns the route's `club` slug into a Club or, where the route also has a
`competition`, turns both into that Competition, and passes it as the view's second argument.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial, wraps
from typing import Any, TypeVar

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.db.models import prefetch_related_objects
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.utils.crypto import constant_time_compare
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from leagues.core.indexing import allow_indexing_if_listed
from leagues.core.narrow_keys import has_address_key, keeps_score_in
from leagues.core.writes import locked
from leagues.models import Club, Competition, Membership
from pitchleague.plumbing.cookies import set_lasting_cookie
from scoring.engine import Refusal

View = Callable[..., HttpResponseBase]
AnyView = TypeVar("AnyView")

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


def is_owner(club: Club, request: HttpRequest) -> bool:
    return role_in(club, request) == Membership.Role.OWNER


def may_read(club: Club, request: HttpRequest) -> bool:
    if club.is_public:
        return True
    # A program keeps no cookies, so it brings the key every time.
    keys = (request.COOKIES.get(link_cookie(club), ""), request.GET.get("key", ""))
    has_link = any(constant_time_compare(key, club.link_key) for key in keys)
    return has_link or bool(role_in(club, request))


def remember_link(club: Club, request: HttpRequest, response: HttpResponse) -> None:
    set_lasting_cookie(request, response, link_cookie(club), club.link_key)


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
        allow_indexing_if_listed(request, found)
        return view(request, scope, **rest)

    return page


def organiser_page(view: View) -> View:
    """For the club's organisers. A refusal that the view lets out is shown where they came from."""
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


def go_back(request: HttpRequest, fallback: str) -> HttpResponse:
    """Return to the page whose form was posted."""
    came_from = request.headers.get("Referer", "") if request.method == "POST" else ""
    safe = url_has_allowed_host_and_scheme(came_from, {request.get_host()})
    return redirect(came_from if safe else fallback)


def _may_read_part(club: Club, scope: Club | Competition, request: HttpRequest) -> bool:
    return isinstance(scope, Competition) and (
        has_address_key(club, request) or keeps_score_in(scope, request)
    )


def _find(club: str, competition: str) -> tuple[Club, Club | Competition]:
    if not competition:
        found = get_object_or_404(Club, slug=club)
        return found, found
    competitions = Competition.objects.select_related("club")
    scope = get_object_or_404(competitions, club__slug=club, slug=competition)
    return scope.club, scope


def link_cookie(club: Club) -> str:
    return f"club-{club.slug}"
