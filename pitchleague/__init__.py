"""Pitchleague keeps score and runs leagues for the card game Pitch."""

__version__ = "1.0.0"
