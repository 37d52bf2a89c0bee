"""One meeting: who sits where, its games and its result."""
