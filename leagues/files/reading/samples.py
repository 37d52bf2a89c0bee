"""A small file of each kind to start from. The people in them are made up."""

from datetime import date

from leagues.core.spreadsheets import Sheet

_NIGHTS = date(2026, 1, 6), date(2026, 1, 13), date(2026, 1, 20)

SAMPLES = {
    "players": Sheet(
        "Players",
        ("name", "email", "phone"),
        [
            ("Ann Lee", "ann@example.org", "555-0101"),
            ("Bea Ruiz", "", "555-0102"),
            ("Cal Poe", "cal@example.org", ""),
            ("Dov Katz", "", ""),
        ],
    ),
    "teams": Sheet(
        "Teams",
        ("team", "player_1", "player_2", "division", "seed"),
        [
            ("Aces", "Ann Lee", "Cal Poe", "East", 1),
            ("Jokers", "Bea Ruiz", "Dov Katz", "East", 2),
            ("", "Eve Ito", "Fay Wu", "East", 3),
        ],
    ),
    "games": Sheet(
        "Results",
        ("date", "side_1", "score_1", "side_2", "score_2", "winner"),
        [
            (_NIGHTS[0], "Ann Lee & Cal Poe", 11, "Bea Ruiz & Dov Katz", 7, None),
            (_NIGHTS[1], "Eve Ito & Fay Wu", -3, "Ann Lee & Cal Poe", 12, None),
            (_NIGHTS[2], "Bea Ruiz & Dov Katz", 11, "Eve Ito & Fay Wu", 12, 1),
        ],
    ),
    "weekly-totals": Sheet(
        "Weekly totals",
        ("team", *map(str, _NIGHTS), "total"),
        [
            ("Aces", 41, 38, 52, 131),
            ("Jokers", 35, -4, 47, 78),
            ("Eve Ito & Fay Wu", 44, None, 29, 73),
        ],
    ),
}
