"""The race for the top places: who is in or out, each entry's chance, and what it needs.

Only `chances` needs NumPy. Pages read the answers through `outlook`.
"""
