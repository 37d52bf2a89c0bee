"""The forms of the account pages."""

from typing import Any

from django import forms
from django.contrib.auth import forms as auth_forms
from django.contrib.auth.password_validation import validate_password
from django.core.mail import get_connection, send_mail
from django.template.loader import render_to_string

from pitchleague.accounts.models import DEMO_EMAIL, User
from pitchleague.plumbing.edit_forms import EditForm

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


class NameAndEmailForm(forms.ModelForm[User]):
    class Meta:
        model = User
        fields = ["name", "email"]
        field_classes = {"email": AddressField}
        labels = {"name": "Your name"}

    def clean_email(self) -> str:
        email: str = self.cleaned_data["email"]
        if email == DEMO_EMAIL and "email" in self.changed_data:
            raise forms.ValidationError("That address is the demo's. Use your own.")
        return email


class ProfileForm(EditForm, NameAndEmailForm):
    password = forms.CharField(
        label="Your password",
        help_text="Needed only to change your email.",
        required=False,
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )

    def clean_password(self) -> None:
        """Whoever controls the email can reset the password."""
        password = self.cleaned_data["password"]
        if "email" in self.changed_data and not self.instance.check_password(password):
            raise forms.ValidationError(
                "That is not your password." if password else "Type it to change your email."
            )


class SignUpForm(NameAndEmailForm):
    password = forms.CharField(
        strip=False,
        help_text=PASSWORD_HINT,
        validators=[validate_password],
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["name"].widget.attrs["autofocus"] = True


class NewPasswordForm(auth_forms.SetPasswordForm):  # type: ignore[type-arg]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["new_password1"].help_text = PASSWORD_HINT
        self.fields["new_password2"].help_text = ""
        self.fields["new_password2"].label = "New password again"


class ChangePasswordForm(NewPasswordForm, auth_forms.PasswordChangeForm):
    pass


class ForgottenPasswordForm(auth_forms.PasswordResetForm):
    """Unlike Django's, `save` raises OSError when the mail server fails."""

    def save(self, *args: Any, **kwargs: Any) -> None:
        # Connect first, so that a dead server gives the same answer for known and unknown emails.
        self.connection = get_connection()
        with self.connection:
            super().save(*args, **kwargs)

    def send_mail(
        self,
        subject_template_name: str,
        email_template_name: str,
        context: dict[str, Any],
        from_email: str | None,
        to_email: str,
        html_email_template_name: str | None = None,
    ) -> None:
        subject = render_to_string(subject_template_name, context).strip()
        body = render_to_string(email_template_name, context)
        send_mail(subject, body, from_email, [to_email], connection=self.connection)


class TokenForm(forms.Form):
    name = forms.CharField(label="What is it for?", max_length=100)
