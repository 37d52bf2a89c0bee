"""Signing up, in and out."""

from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.views import LoginView
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.decorators import method_decorator
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from pitchleague.accounts import signup
from pitchleague.accounts.forms import SignInForm, SignUpForm
from pitchleague.accounts.models import User
from pitchleague.plumbing.errors import error_response
from pitchleague.plumbing.throttles import RateLimit

# Enough for a whole hall at once. Guesses at one account are stopped much sooner, by django-axes.
SIGN_INS = RateLimit("sign-in", tries=300, seconds=60)
SIGN_UPS = RateLimit("sign-up", tries=300, seconds=3600)


@method_decorator(SIGN_INS.on_writes, name="dispatch")
class SignInView(LoginView):
    form_class = SignInForm
    template_name = "accounts/sign_in.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(may_sign_up=settings.SIGNUP_OPEN, **kwargs)


def locked_out(request: HttpRequest, *details: object) -> HttpResponse:
    message = "That was too many wrong passwords. Wait 15 minutes, or reset your password."
    context = {"form": SignInForm(), "locked_out": message}
    return render(request, "accounts/sign_in.html", context, status=429)


def sign_up(request: HttpRequest) -> HttpResponse:
    if not settings.SIGNUP_OPEN:
        message = "Accounts here are by invitation. Ask a club's owner for a link."
        return error_response(request, 403, "permission_denied", message)
    return sign_up_page(request, heading="Make an account")


def first_organiser(request: HttpRequest, key: str) -> HttpResponse:
    if not signup.is_first_organiser_key(key):
        raise Http404
    return sign_up_page(request, heading="Make the first account")


@sensitive_post_parameters("password")
@never_cache
@SIGN_UPS.on_writes
def sign_up_page(
    request: HttpRequest, heading: str, join: Callable[[User], str] | None = None
) -> HttpResponse:
    """For a visitor who may make an account.

    `join` uses up their invitation and says where to go next. If it raises, no account is made.
    """
    form, onward = SignUpForm(request.POST or None), request.GET.get("next", "")
    if not form.is_valid():
        back = request.path if join else onward or None
        context = {"form": form, "heading": heading, "after_signing_in": back}
        return render(request, "accounts/sign_up.html", context)
    if not (onward.startswith("/") and url_has_allowed_host_and_scheme(onward, None)):
        onward = settings.LOGIN_REDIRECT_URL
    with transaction.atomic():
        user = User.objects.create_user(**form.cleaned_data)
        onward = join(user) if join else onward
    login(request, user, backend="django.contrib.auth.backends.ModelBackend")
    return redirect(onward)
