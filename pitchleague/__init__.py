"""Pitchleague keeps score and runs leagues for the card game Pitch.

What is public is listed in docs/api.md.
"""

__version__ = "1.4.0"
