"""A club and its people: founding, organisers, players, house rules and restoring."""
