"""Brackets, their drawings and their exports."""
