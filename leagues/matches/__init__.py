"""Matches: loading and showing them, results, line-ups, table cards and keys."""
