"""Who may make an account, and making one."""

from django.conf import settings
from django.contrib.auth import login
from django.http import HttpRequest
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.http import urlencode

from pitchleague.accounts.models import DEMO_EMAIL, User

INVITED = "invited"


def invite_to_sign_up(request: HttpRequest) -> str:
    """Let this visitor, whose invitation you have checked, make one account.

    Returns the address to send them to. Signing up or in brings them back to this page.
    """
    request.session[INVITED] = True
    return f"{reverse('sign-up')}?{urlencode({'next': request.path})}"


def may_sign_up(request: HttpRequest) -> bool:
    return settings.SIGNUP_OPEN or INVITED in request.session


def first_organiser_path() -> str | None:
    """The link that makes the site's first account. It dies as soon as there is one."""
    return None if _has_real_account() else reverse("first-organiser", args=[_first_key()])


def is_first_organiser_key(key: str) -> bool:
    return constant_time_compare(key, _first_key()) and not _has_real_account()


def sign_up(request: HttpRequest, *, email: str, password: str, name: str) -> User:
    user = User.objects.create_user(email, password, name)
    request.session.pop(INVITED, None)
    login(request, user, backend="django.contrib.auth.backends.ModelBackend")
    return user


def _has_real_account() -> bool:
    return User.objects.exclude(email=DEMO_EMAIL).exists()


def _first_key() -> str:
    return salted_hmac(__name__, "first organiser", algorithm="sha256").hexdigest()[:32]
