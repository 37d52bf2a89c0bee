"""The organiser's desk: draws, slips and the clock."""
