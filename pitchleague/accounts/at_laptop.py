"""Whether a request comes from someone who sits at the laptop that runs the site.

Coming from this computer is not enough: so does every request through a proxy, and every one that
another site's page makes. So the browser must also hold a key, which is made from the secret in the
data folder, and is given to it by the program that starts the server.
"""

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.http.request import split_domain_port
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from pitchleague.accounts.signup import first_organiser_path
from pitchleague.plumbing.cookies import set_lasting_cookie
from pitchleague.plumbing.hall import is_own_address

_COOKIE = "laptop"
_PROXY_HEADERS = ("Forwarded", "X-Forwarded-For", "X-Real-IP", "Via")


def opening_path() -> str:
    """Opened in the laptop's browser, it marks that browser and goes on to the site."""
    return reverse("laptop-open", args=[_key()])


def is_at_laptop(request: HttpRequest) -> bool:
    return _is_proof(request, request.COOKIES.get(_COOKIE, ""))


@never_cache
@require_safe
def open_site(request: HttpRequest, key: str) -> HttpResponse:
    if not _is_proof(request, key):
        raise Http404
    response = redirect(first_organiser_path() or settings.LOGIN_REDIRECT_URL)
    set_lasting_cookie(request, response, _COOKIE, key)
    return response


def _is_proof(request: HttpRequest, key: str) -> bool:
    if not (settings.HALL and constant_time_compare(key, _key())):
        return False
    host = split_domain_port(request.get_host())[0].strip("[]")
    return (
        is_own_address(request.META.get("REMOTE_ADDR", ""))
        and (host == "localhost" or is_own_address(host))
        and not any(header in request.headers for header in _PROXY_HEADERS)
    )


def _key() -> str:
    return salted_hmac(__name__, "at the laptop", algorithm="sha256").hexdigest()[:32]
