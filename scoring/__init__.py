"""One table: a game of Pitch, its sheet and its score pad. Only `scoring.engine` is public."""
