"""What is worked out from results: standings, ratings and statistics."""
