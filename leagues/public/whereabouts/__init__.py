"""What each entry is told: its table, whom it waits for, or where it finished."""
