"""Competitions: templates, entries, stages, the schedule and attendance."""
