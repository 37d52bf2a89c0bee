"""What players and the hall see: My night, profiles, the TV, paper and calendars."""
