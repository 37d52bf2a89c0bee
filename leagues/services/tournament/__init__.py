"""Pools, Swiss rounds and brackets."""
