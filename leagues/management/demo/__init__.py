"""A made-up club, played out by a seeded simulation through the real services."""
