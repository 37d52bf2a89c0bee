"""Who is making a change."""

from dataclasses import dataclass

from pitchleague.accounts.models import User


@dataclass(frozen=True)
class Actor:
    """A signed-in user, a phone, the holder of a key, or several of these at once."""

    label: str = "A phone"
    user: User | None = None
    # A digest of the phone's cookie, and a key sent with the request.
    phone: str = ""
    key: str = ""
    trusted: bool = False

    @classmethod
    def of(cls, user: User) -> "Actor":
        # Histories are public, so a user with no name is not shown by email.
        return cls(user.name or "An organiser", user)

    @classmethod
    def system(cls, label: str) -> "Actor":
        """A command or a task. Skips permission checks."""
        return cls(label, trusted=True)

    def __str__(self) -> str:
        return self.label
