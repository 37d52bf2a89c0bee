"""A second bracket beside the main one: for first-match losers, or those who miss the cut."""
