"""Clubs, their organisers, players and house rules."""
