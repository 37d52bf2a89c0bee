"""Outgoing mail, stopping it, and the personal links that it carries."""
