"""“Ask the referee”: the state of the page, which lives wholly in its address."""
