"""The public sign-up form, its places and its waiting list."""
