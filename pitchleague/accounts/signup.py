"""The link that makes a site's first account."""

from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac

from pitchleague.accounts.models import DEMO_EMAIL, User


def first_organiser_path() -> str | None:
    """The link that makes the site's first account. It stops working once there is one."""
    return None if _has_real_account() else reverse("first-organiser", args=[_first_key()])


def is_first_organiser_key(key: str) -> bool:
    return constant_time_compare(key, _first_key()) and not _has_real_account()


def _has_real_account() -> bool:
    return User.objects.exclude(email=DEMO_EMAIL).exists()


def _first_key() -> str:
    return salted_hmac(__name__, "first organiser", algorithm="sha256").hexdigest()[:32]
