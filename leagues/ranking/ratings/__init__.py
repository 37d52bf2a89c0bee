"""Ratings: a ridge regression on score margins, solved afresh for each night.

Only `solver` needs NumPy. Pages read its answers through `skills`, so a web process never has to
import it.
"""
