"""Changing a password, and resetting a forgotten one."""

from typing import Any

from axes.utils import reset as end_lockouts
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import views as auth_views
from django.contrib.auth.forms import PasswordResetForm
from django.contrib.messages.views import SuccessMessageMixin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy

from pitchleague.accounts.forms import ChangePasswordForm, NewPasswordForm
from pitchleague.plumbing.links import public_link
from pitchleague.plumbing.throttles import RateLimit

RESET_EMAILS = RateLimit("reset-email", tries=20, seconds=3600)


class ChangePasswordView(SuccessMessageMixin[Any], auth_views.PasswordChangeView):
    form_class = ChangePasswordForm
    template_name = "accounts/password.html"
    success_url = reverse_lazy("account")
    success_message = "Your password is changed, and your other devices are signed out."


@RESET_EMAILS.on_writes
def forgotten_password(request: HttpRequest) -> HttpResponse:
    form = PasswordResetForm(request.POST or None) if settings.EMAIL_ENABLED else None
    if form is None or not form.is_valid():
        return render(request, "accounts/forgotten.html", {"form": form})
    form.save(
        request=request,
        subject_template_name="accounts/reset_subject.txt",
        email_template_name="accounts/reset_email.txt",
        extra_email_context={"site_url": public_link(request, "/").removesuffix("/")},
    )
    messages.success(request, "If that email has an account, a link is on its way to it.")
    return redirect("sign-in")


class ResetPasswordView(SuccessMessageMixin[Any], auth_views.PasswordResetConfirmView):
    form_class = NewPasswordForm
    template_name = "accounts/password.html"
    post_reset_login = True
    post_reset_login_backend = "django.contrib.auth.backends.ModelBackend"
    success_url = "/"
    success_message = "Your password is changed, and you are signed in."

    def form_valid(self, form: NewPasswordForm) -> HttpResponse:
        end_lockouts(username=form.user.email)
        return super().form_valid(form)
