"""Imports: a preview is the import itself, run in a transaction that is then rolled back."""
