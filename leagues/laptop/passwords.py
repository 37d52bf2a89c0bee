"""A new password for someone who sits at the laptop."""

import logging
from typing import Any

from axes.utils import reset as end_lockouts
from django import forms
from django.contrib.auth.password_validation import validate_password
from django.db import transaction

from leagues.core.log import log
from leagues.models import Club
from pitchleague.accounts.forms import PASSWORD_HINT
from pitchleague.accounts.models import DEMO_EMAIL, User
from scoring.actors import Actor

logger = logging.getLogger(__name__)


class AccountField(forms.ModelChoiceField[User]):
    def label_from_instance(self, user: Any) -> str:
        return f"{user.name} ({user.email})"


_ACCOUNTS = User.objects.filter(is_active=True).exclude(email=DEMO_EMAIL).order_by("pk")


def _only_account() -> User | None:
    return _ACCOUNTS.first() if _ACCOUNTS.count() == 1 else None


class ResetForm(forms.Form):
    account = AccountField(
        _ACCOUNTS,
        label="Your account",
        initial=_only_account,
        widget=forms.RadioSelect,
    )
    password = forms.CharField(
        label="New password",
        strip=False,
        help_text=PASSWORD_HINT,
        validators=[validate_password],
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )


@transaction.atomic
def reset_password(account: User, password: str) -> None:
    """A new password also signs the account out everywhere, and revokes its API tokens."""
    account.set_password(password)
    account.save(update_fields=["password"])
    end_lockouts(username=account.email)
    for club in Club.objects.filter(memberships__user=account):
        log(club, Actor.system("Someone at the laptop"), f"Reset the password of {account}.")
    logger.warning("The password of account %s was reset at the laptop", account.pk)
