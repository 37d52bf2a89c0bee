"""The players' ladder as a table."""

from leagues.core.spreadsheets import Sheet
from leagues.models import Club
from leagues.ratings.queries.ladders import ClubRatings
from leagues.ratings.services import refresh_ratings


def ratings_sheet(club: Club) -> Sheet:
    """A file cannot say that it lags, so ratings that are behind are recomputed first."""
    refresh_ratings(club)
    rows = [
        (rank, player.name, rating.value, rating.low, rating.high, rating.games, rating.provisional)
        for rank, (player,), rating, *_ in ClubRatings.of(club).player_ladder()
    ]
    return Sheet("Ratings", ("rank", "name", "rating", "low", "high", "games", "provisional"), rows)
