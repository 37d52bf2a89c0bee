"""What the organiser's screen shows. These modules only read."""
