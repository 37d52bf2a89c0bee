"""Issues, finds and revokes API tokens."""

import hashlib
import secrets

from pitchleague.accounts.models import ApiToken, User

PREFIX = "pitch_"


def issue_token(user: User, name: str) -> str:
    """Make a token and return its secret, which cannot be read again."""
    secret = PREFIX + secrets.token_urlsafe(32)
    ApiToken.objects.create(user=user, name=name, digest=_digest(secret))
    return secret


def find_token(secret: str) -> ApiToken | None:
    tokens = ApiToken.objects.select_related("user").filter(user__is_active=True)
    return tokens.filter(digest=_digest(secret)).first()


def revoke_token(token: ApiToken) -> None:
    token.delete()


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
