"""Running a night: check-in, the draw, the clock and paper slips."""
