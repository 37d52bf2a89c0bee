"""The race for the playoffs, or for first place: its settings, its outlook and its marks."""
