from argparse import ArgumentParser
from typing import Any

from django.contrib.auth.tokens import default_token_generator
from django.core.management import CommandError
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from pitchleague.accounts.models import User
from pitchleague.plumbing.commands import DatabaseCommand
from pitchleague.plumbing.links import command_link


class Command(DatabaseCommand):
    help = "Print a one-time link at which an organiser chooses a new password. Needs no email."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("email", help="the address that they sign in with")

    def handle(self, *args: Any, email: str, **options: Any) -> None:
        try:
            user = User.objects.get_by_natural_key(email)
        except User.DoesNotExist:
            raise CommandError(f"No account has the email {email}.") from None
        user_id = urlsafe_base64_encode(str(user.pk).encode())
        path = reverse("reset-password", args=[user_id, default_token_generator.make_token(user)])
        self.stdout.write(command_link(path))
