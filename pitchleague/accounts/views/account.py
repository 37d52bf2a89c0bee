"""The account page: name, email and API tokens."""

from typing import cast

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from pitchleague.accounts import tokens
from pitchleague.accounts.forms import ProfileForm, TokenForm
from pitchleague.accounts.models import ApiToken, User
from pitchleague.accounts.views.passwords import PASSWORD_CHECKS
from pitchleague.plumbing.resending import acted


@sensitive_post_parameters("password")
@login_required
@PASSWORD_CHECKS.on_writes
def account(request: HttpRequest) -> HttpResponse:
    user = cast(User, request.user)
    form = ProfileForm(request.POST or None, instance=user)
    if form.is_valid():
        user.save(update_fields=[name for name in ("name", "email") if name in form.changed_data])
        messages.success(request, "Your details are saved.")
        return redirect("account")
    context = {"form": form, "tokens": user.api_tokens.all()}
    return render(request, "accounts/account.html", context)


@login_required
@never_cache
def new_token(request: HttpRequest) -> HttpResponse:
    form = TokenForm(request.POST or None)
    if not form.is_valid():
        return render(request, "accounts/new_token.html", {"form": form})
    secret = tokens.issue_token(cast(User, request.user), form.cleaned_data["name"])
    return acted(render(request, "accounts/new_token.html", {"secret": secret}))


@login_required
def revoke_token(request: HttpRequest, token_id: int) -> HttpResponse:
    token = get_object_or_404(ApiToken, user=request.user, pk=token_id)
    if request.method == "POST":
        tokens.revoke_token(token)
        messages.success(request, f"The token “{token}” is revoked.")
        return redirect("account")
    context = {
        "question": f"Revoke “{token}”?",
        "detail": "Whatever uses this token stops working at once.",
        "verb": "Revoke it",
        "back": reverse("account"),
    }
    return render(request, "confirm.html", context)
