"""The secrets in private links."""

import secrets


def new_key() -> str:
    """128 random bits, in 22 characters that are safe in an address."""
    return secrets.token_urlsafe(16)
