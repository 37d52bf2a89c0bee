"""Reads a club's stored ratings: its ladders, each history and the forecast of a game."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import NamedTuple

from leagues.core.names import sort_key
from leagues.models import Club, Player, RatingsSnapshot
from leagues.ranking.ratings.packing import unpack_covariance, unpack_night, unpack_pairs
from leagues.ranking.ratings.partners import even_pairs
from leagues.ranking.ratings.skills import Forecast, Move, NightSkills, PairSkills, Rating, shown
from leagues.ratings.queries.finished_games import counted_games
from leagues.ratings.statistics.charts import Point


class Rung(NamedTuple):
    """A player or a pair on a ladder. Equal ratings share a rank."""

    rank: int
    players: tuple[Player, ...]
    rating: Rating
    change: int | None = None
    """On the club's latest night, if they played then."""
    twin: Player | None = None

    @property
    def name(self) -> str:
        return " & ".join(player.name for player in self.players)


class EvenPairs(NamedTuple):
    pairs: list[tuple[str, int]]
    """Each pair's name and rating, the strongest first."""
    spare: Player | None


@dataclass(frozen=True)
class ClubRatings:
    club: Club
    snapshot: RatingsSnapshot

    @classmethod
    def of(cls, club: Club) -> "ClubRatings":
        """As last computed. Reading never waits for a recompute."""
        snapshot = RatingsSnapshot.objects.filter(club=club).first()
        return cls(club, snapshot or RatingsSnapshot())

    @cached_property
    def lagging(self) -> bool:
        if self.snapshot.version >= self.club.results_version:
            return False
        return self.snapshot.date is not None or counted_games(self.club).exists()

    @cached_property
    def latest(self) -> NightSkills:
        return unpack_night(self.snapshot.date or date.min, bytes(self.snapshot.players))

    @cached_property
    def pairs(self) -> PairSkills:
        return unpack_pairs(bytes(self.snapshot.pairs))

    @cached_property
    def forecast(self) -> Forecast:
        covariance = unpack_covariance(bytes(self.snapshot.covariance))
        return Forecast(self.latest, covariance, self.club.rating_prior)

    def player_ladder(self) -> list[Rung]:
        """Everyone with a rating who has not retired, the best first."""
        changes = {pk: move.change for pk, move in self.moves(self.latest.date).items()}
        twins = {pk: self._players.get(other) for pk, other in self.twins.items()}
        return _ranked(
            [
                Rung(0, (player,), rating, changes.get(pk), twins.get(pk))
                for pk, player in self._players.items()
                if not player.retired and (rating := self.latest.rating(pk))
            ]
        )

    def pair_ladder(self) -> list[Rung]:
        active = {pk: player for pk, player in self._players.items() if not player.retired}
        return _ranked(
            [
                Rung(0, (active[first], active[second]), rating)
                for (first, second), rating in self.pairs.ratings().items()
                if first in active and second in active
            ]
        )

    def even_pairs(self, present: Sequence[Player]) -> EvenPairs:
        players = {player.pk: player for player in present}
        strength = self.forecast.strength
        pairs, spare = even_pairs({pk: strength([pk]) for pk in players})
        return EvenPairs(
            [(f"{players[a]} & {players[b]}", shown(strength([a, b]))) for a, b in pairs],
            None if spare is None else players[spare],
        )

    def history(self, player: Player) -> list[Point]:
        """The player's rating after each of the club's nights, from their first."""
        rows = self.club.night_ratings.values_list("date", "players")
        nights = (unpack_night(day, bytes(packed)) for day, packed in rows)
        return [Point(night.date, r) for night in nights if (r := night.rating(player.pk))]

    def moves(self, day: date) -> dict[int, Move]:
        """How the rating moved for each person who played on that date."""
        rows = self.club.night_ratings.filter(date__lte=day).order_by("-date")[:2]
        nights = [unpack_night(row.date, bytes(row.players)) for row in rows]
        return nights[0].moves_since(*nights[1:]) if nights and nights[0].date == day else {}

    @cached_property
    def _players(self) -> dict[int, Player]:
        return self.club.players.only("club_id", "name", "retired").in_bulk()

    @cached_property
    def twins(self) -> dict[int, int]:
        """The partners of whom neither has played without the other, so their ratings are equal."""
        games = dict(zip(self.latest.players, self.latest.games, strict=True))
        twins = {}
        for one, other, together in zip(
            self.pairs.firsts, self.pairs.seconds, self.pairs.games, strict=True
        ):
            if games[one] == games[other] == together:
                twins[one], twins[other] = other, one
        return twins


def _ranked(rungs: Sequence[Rung]) -> list[Rung]:
    ladder: list[Rung] = []
    for rung in sorted(rungs, key=lambda rung: (-rung.rating.value, sort_key(rung.name))):
        level = bool(ladder) and ladder[-1].rating.value == rung.rating.value
        ladder.append(rung._replace(rank=ladder[-1].rank if level else len(ladder) + 1))
    return ladder
