"""Backups, safety copies and restoring."""
