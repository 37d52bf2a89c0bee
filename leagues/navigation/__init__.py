"""The tabs over every page, where signing in leads, and a new club's checklist."""
