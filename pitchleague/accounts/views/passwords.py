"""Changing a password, and resetting a forgotten one."""

import logging
from typing import Any

from axes.utils import reset as end_lockouts
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import views as auth_views
from django.contrib.messages.views import SuccessMessageMixin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.utils.decorators import method_decorator

from pitchleague.accounts.at_laptop import is_at_laptop
from pitchleague.accounts.forms import ChangePasswordForm, ForgottenPasswordForm, NewPasswordForm
from pitchleague.plumbing.links import public_link
from pitchleague.plumbing.throttles import RateLimit

logger = logging.getLogger(__name__)

RESET_EMAILS = RateLimit("reset-email", tries=20, seconds=3600)
# Or a computer that was left signed in could be used to guess the password.
PASSWORD_CHECKS = RateLimit("password-check", tries=30, seconds=900)


class NewPasswordMessage(SuccessMessageMixin[Any]):
    """Also says that the account's API tokens were revoked, if it had any."""

    def form_valid(self, form: NewPasswordForm) -> HttpResponse:
        if form.user.api_tokens.exists():
            self.success_message += " Your API tokens are revoked. Make new ones under Account."
        return super().form_valid(form)


@method_decorator(PASSWORD_CHECKS.on_writes, name="dispatch")
class ChangePasswordView(NewPasswordMessage, auth_views.PasswordChangeView):
    form_class = ChangePasswordForm
    template_name = "accounts/password.html"
    success_url = reverse_lazy("account")
    success_message = "Your password is changed, and your other devices are signed out."


@RESET_EMAILS.on_writes
def forgotten_password(request: HttpRequest) -> HttpResponse:
    if settings.HALL and (is_at_laptop(request) or not settings.EMAIL_ENABLED):
        return redirect("laptop-password")
    form = ForgottenPasswordForm(request.POST or None) if settings.EMAIL_ENABLED else None
    if form is None or not form.is_valid():
        return render(request, "accounts/forgotten.html", {"form": form})
    try:
        form.save(
            request=request,
            subject_template_name="accounts/reset_subject.txt",
            email_template_name="accounts/reset_email.txt",
            extra_email_context={"site_url": public_link(request, "/").removesuffix("/")},
        )
    except (OSError, UnicodeError) as error:
        logger.error("A reset email was not sent. Check EMAIL_URL and EMAIL_FROM: %r", error)
        return render(request, "accounts/forgotten.html", {"form": form, "failed": True})
    messages.success(request, "If that email has an account, a link has been sent to it.")
    return redirect("sign-in")


class ResetPasswordView(NewPasswordMessage, auth_views.PasswordResetConfirmView):
    form_class = NewPasswordForm
    template_name = "accounts/password.html"
    post_reset_login = True
    post_reset_login_backend = "django.contrib.auth.backends.ModelBackend"
    success_url = reverse_lazy(settings.LOGIN_REDIRECT_URL)
    success_message = "Your password is changed, and you are signed in."

    def form_valid(self, form: NewPasswordForm) -> HttpResponse:
        end_lockouts(username=form.user.email)
        return super().form_valid(form)
