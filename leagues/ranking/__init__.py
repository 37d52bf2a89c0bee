"""Who is ahead: standings, tie-breaks and ratings. Pure functions; no Django."""
