"""How big things may grow. Past these, the services refuse."""

NAME_LENGTH = 100
PLAYERS_IN_A_CLUB = 5_000
ENTRIES_IN_A_COMPETITION = 1_024
MATCHES_IN_A_SCHEDULE = 20_000
