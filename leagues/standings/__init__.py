"""Standings and ties."""
