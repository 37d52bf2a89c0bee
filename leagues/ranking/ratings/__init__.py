"""Ratings: a ridge regression on score margins, solved afresh for each night.

Only `solver` and `equations` need NumPy and SciPy. Pages read the answers through the other
modules, so a web process never has to import them.
"""
