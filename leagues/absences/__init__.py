"""Who can’t make a night, the substitutes who fill their seats, and reminders."""
