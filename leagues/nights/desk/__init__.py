"""What the organiser's one desk shows, for every format and stage."""
