"""Statistics of finished games. Pure: a player is a number, and nothing here imports Django."""
