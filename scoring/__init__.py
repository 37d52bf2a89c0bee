"""One table: a game of Pitch, its sheet and its score pad."""
