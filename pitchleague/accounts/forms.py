"""The forms of the account pages."""

from typing import Any

from django import forms
from django.contrib.auth import forms as auth_forms
from django.contrib.auth.password_validation import validate_password

from pitchleague.accounts.models import User

PASSWORD_HINT = "Eight characters or more. A few words work well."


class AddressField(forms.EmailField):
    """Lower case, so that a lock-out cannot be dodged with a capital letter."""

    def to_python(self, value: Any) -> str:
        return User.normalize_username(super().to_python(value) or "")

    def widget_attrs(self, widget: forms.Widget) -> dict[str, Any]:
        return {**super().widget_attrs(widget), "autocomplete": "email"}


class SignInForm(auth_forms.AuthenticationForm):
    username = AddressField(label="Email", max_length=254)

    error_messages = {
        **auth_forms.AuthenticationForm.error_messages,
        "invalid_login": "That email and password do not match. Check both, and try again.",
    }


class ProfileForm(forms.ModelForm[User]):
    class Meta:
        model = User
        fields = ["name", "email"]
        field_classes = {"email": AddressField}
        labels = {"name": "Your name"}


class SignUpForm(ProfileForm):
    password = forms.CharField(
        strip=False,
        help_text=PASSWORD_HINT,
        validators=[validate_password],
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )


class NewPasswordForm(auth_forms.SetPasswordForm):  # type: ignore[type-arg]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["new_password1"].help_text = PASSWORD_HINT
        self.fields["new_password2"].help_text = ""
        self.fields["new_password2"].label = "New password again"


class ChangePasswordForm(NewPasswordForm, auth_forms.PasswordChangeForm):
    pass


class TokenForm(forms.Form):
    name = forms.CharField(label="What is it for?", max_length=100)
