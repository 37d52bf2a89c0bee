"""Builds the Windows zip. Not part of the installed package."""
