"""People who sign in, and their API tokens. Players and scorers need neither."""

from typing import Any, ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models, transaction
from django.utils import timezone

DEMO_EMAIL = "organiser@demo.invalid"


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(email=User.normalize_username(username or ""))

    def create_user(self, email: str, password: str | None = None, name: str = "") -> "User":
        user = self.model(email=User.normalize_username(email), name=name)
        user.set_password(password)
        user.save()
        return user


class User(AbstractBaseUser):
    email = models.EmailField(
        unique=True, error_messages={"unique": "There is already an account with this email."}
    )
    name = models.CharField(max_length=100)
    created_at = models.DateTimeField(default=timezone.now)
    is_active = models.BooleanField(default=True)

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = EMAIL_FIELD = "email"
    REQUIRED_FIELDS = ["name"]

    def __str__(self) -> str:
        return self.name or self.email

    @transaction.atomic
    def save(self, *args: Any, **kwargs: Any) -> None:
        """A new password revokes the API tokens, since whoever knew the old one could make them."""
        # Django sets `_password` for a new password, and not when it only upgrades the hash.
        if self.pk and getattr(self, "_password", None) is not None:
            self.api_tokens.all().delete()
        super().save(*args, **kwargs)

    @classmethod
    def normalize_username(cls, username: str) -> str:
        """Phones capitalise the first letter, so an address is kept in lower case."""
        return super().normalize_username(username).strip().lower()


class ApiToken(models.Model):
    """Acts for its user in the API. Only a digest is kept, so a copied database gives none away."""

    user = models.ForeignKey(User, on_delete=models.CASCADE, related_name="api_tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["created_at", "id"]

    def __str__(self) -> str:
        return self.name
