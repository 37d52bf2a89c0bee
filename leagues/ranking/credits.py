"""What each match, absence and night total gives an entry, and the tally of those credits."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache, lru_cache
from math import fsum
from statistics import median_low
from typing import NamedTuple

from leagues.ranking.results import MatchResult, Results, Side
from leagues.ranking.settings import Award, Measure, RankingSettings


def rounded(value: float) -> float:
    """Round away the error of binary fractions, which would otherwise break true ties."""
    return round(value, 6) + 0.0


class Credit(NamedTuple):
    """What one match, absence or night's total gave one entry."""

    night: date | None = None
    won: int = 0
    drawn: int = 0
    lost: int = 0
    points_for: float = 0
    points_against: float = 0
    # The entry's points in each game that was really played, and has a score.
    games: tuple[int, ...] = ()
    games_without_score: int = 0
    sets: int = 0
    sets_known: bool = True
    opponents: tuple[int, ...] = ()
    is_night_total: bool = False
    moved_from: date | None = None
    # It is for the rest of a match that began on an earlier night.
    resumed: bool = False
    round: int | None = None
    # "W", "D" or "L" for each of its wins, draws and losses, in the order of play.
    form: str = ""

    @property
    def scheduled_for(self) -> date | None:
        return self.moved_from or self.night


@dataclass(frozen=True, slots=True)
class Tally:
    """The columns of a table."""

    played: int
    won: int
    drawn: int
    lost: int
    league_points: float
    points_for: float
    points_against: float
    difference: float
    games: int
    average: float | None
    best_game: int | None
    sets: int
    # The part of `points_for` that was given for sitting out, byes and other unplayed matches.
    points_awarded: float
    # False once a final score or a night's total stands in for hands.
    sets_known: bool
    # False once a night's total stands in for games, whose winners and opponents nobody recorded.
    games_known: bool
    # Those of which only the winner was recorded. `games` and the points leave them out.
    games_without_score: int = 0

    @property
    def has_points(self) -> bool:
        """False if the entry has played, and no points were recorded or given."""
        return bool(self.games or self.points_for or not self.games_without_score)

    @property
    def percentage(self) -> float | None:
        """The share of wins, from 0 to 1. None before any win, draw or loss."""
        return self.value(Measure.PERCENTAGE) if self.won or self.drawn or self.lost else None

    def value(self, measure: Measure, adjustment: float = 0) -> float:
        """A percentage is adjusted in wins."""
        wins = self.won + self.drawn / 2
        match measure:
            case Measure.WINS:
                return adjustment + wins
            case Measure.PERCENTAGE:
                return rounded((wins + adjustment) / max(self.won + self.drawn + self.lost, 1))
            case Measure.LEAGUE_POINTS:
                return adjustment + self.league_points
            case Measure.TOTAL_POINTS:
                return adjustment + self.points_for
            case Measure.AVERAGE:
                return adjustment + (self.average or 0)
            case Measure.DIFFERENCE:
                return adjustment + self.difference


def add_up(credits: Sequence[Credit], settings: RankingSettings) -> Tally:
    won = sum([credit.won for credit in credits])
    drawn = sum([credit.drawn for credit in credits])
    lost = sum([credit.lost for credit in credits])
    games = [points for credit in credits for points in credit.games]
    night_totals = [credit.points_for for credit in credits if credit.is_night_total]
    points_for = fsum([credit.points_for for credit in credits])
    points_against = fsum([credit.points_against for credit in credits])
    awarded = [c.points_for for c in credits if not (c.games or c.is_night_total)]
    # A night's total is not a game's score, so it is averaged only where there are no games.
    averaged: Sequence[float] = games or night_totals
    return Tally(
        played=won + drawn + lost + len(night_totals),
        won=won,
        drawn=drawn,
        lost=lost,
        league_points=won * settings.win + drawn * settings.draw + lost * settings.loss,
        points_for=rounded(points_for),
        points_against=rounded(points_against),
        difference=rounded(points_for - points_against),
        games=len(games),
        average=rounded(fsum(averaged) / len(averaged)) if averaged else None,
        best_game=max(games, default=None),
        sets=sum([credit.sets for credit in credits]),
        points_awarded=rounded(fsum(awarded)),
        sets_known=not night_totals and all(credit.sets_known for credit in credits),
        games_known=not night_totals,
        games_without_score=sum([credit.games_without_score for credit in credits]),
    )


# An entry that did not play, the award that it is due, and its credit before that award.
_Absence = tuple[int, Award, Credit]


def credits_by_entry(results: Results, settings: RankingSettings) -> dict[int, list[Credit]]:
    counted = {entrant.id for entrant in results.entrants if not entrant.voided}
    voided = {entrant.id for entrant in results.entrants if entrant.voided}
    matches = [_without(voided, match) for match in results.matches]

    earlier = [_without(voided, match) for match in results.earlier]

    def played_in(these: list[MatchResult]) -> list[tuple[int, Credit]]:
        by_games = settings.wins_count == "games"
        return [pair for match in these for pair in _played(match, by_games) if pair[0] in counted]

    played = played_in(matches)
    credits: dict[int, list[Credit]] = {entrant.id: [] for entrant in results.entrants}
    for entry, credit in played:
        credits[entry].append(credit)

    averages = _Averages([*played_in(earlier), *played])

    @cache
    def wins_on(night: date) -> int:
        """Where each game is a win, an unplayed match is worth the games of a usual one so far."""
        if settings.wins_count != "games":
            return 1
        so_far = (m for m in (*earlier, *matches) if (m.night or date.min) <= night)
        whole = (m for m in so_far if m.winners and m.games and not m.resumed)
        return median_low([len(m.games) for m in whole] or [1])

    totalled = {(total.entry, total.night) for total in results.night_totals}
    for entry, award, credit in _absences(results, matches, settings):
        if entry in counted and (entry, credit.night) not in totalled:
            night = credit.night or date.min
            sample = averages.sample(entry, night) if award.score == "average" else []
            credits[entry].append(_awarded(credit, award, sample, wins_on(night)))
    for total in results.night_totals:
        if total.entry in counted:
            credit = Credit(total.night, points_for=total.points, is_night_total=True)
            credits[total.entry].append(credit)
    return credits


class _Averages:
    """Chooses the played matches that an average is taken over. None is from a later night."""

    def __init__(self, played: list[tuple[int, Credit]]) -> None:
        self.of_entry: dict[int, list[Credit]] = defaultdict(list)
        self.of_night: dict[date, list[Credit]] = defaultdict(list)
        for entry, credit in played:
            if credit.games_without_score or credit.resumed:
                continue
            self.of_entry[entry].append(credit)
            self.of_night[credit.night or date.min].append(credit)

    def sample(self, entry: int, night: date) -> list[Credit]:
        """The entry's own that night, or else its own before, or else everyone's that night."""
        own = self.of_entry[entry]
        return (
            [credit for credit in own if (credit.night or date.min) == night]
            or [credit for credit in own if (credit.night or date.min) < night]
            or self.of_night[night]
        )


def _without(voided: set[int], match: MatchResult) -> MatchResult:
    """Make a bye of a match whose only opposition has had its results struck out.

    Where partners change, the others at the table keep the game.
    """
    if not voided or match.sit_out or any(side.entries[1:] for side in match.sides):
        return match
    left = [side for side in match.sides if not voided.issuperset(side.entries)]
    if len(left) > 1 or len(left) == len(match.sides):
        return match
    return match._replace(sides=tuple(left), games=(), winners=())


def _opponents(match: MatchResult, index: int) -> tuple[int, ...]:
    others = match.sides[:index] + match.sides[index + 1 :]
    return tuple([entry for side in others for entry in side.entries])


@lru_cache(maxsize=4096)
def _played(match: MatchResult, by_games: bool) -> tuple[tuple[int, Credit], ...]:
    """Kept, since a table is ranked again after every result, and as it stood a round before."""
    present = match.present
    if not match.games or len(present) < 2:
        return ()
    if by_games:
        outcomes = [game.winners for game in match.games]
    else:
        outcomes = [match.winners] if match.winners else []
    scored = [game.points for game in match.games if game.points]
    scores = list(zip(*scored, strict=True)) or [()] * len(match.sides)
    all_points = sum(map(sum, scores))
    sets_known = all(game.sets for game in match.games)

    credits = []
    for index in present:
        points = sum(scores[index])
        form = "".join(["L" if index not in by else "D" if by[1:] else "W" for by in outcomes])
        credit = Credit(
            night=match.night,
            moved_from=match.moved_from,
            resumed=match.resumed,
            round=match.round,
            form=form,
            won=form.count("W"),
            drawn=form.count("D"),
            lost=form.count("L"),
            points_for=points,
            # The mean of the other sides, so that a table's differences add up to 0.
            points_against=(all_points - points) / (len(scores) - 1),
            games=scores[index],
            games_without_score=len(match.games) - len(scored),
            sets=sum([game.sets[index] for game in match.games if game.sets]),
            sets_known=sets_known,
            opponents=_opponents(match, index),
        )
        credits += [(entry, credit) for entry in match.sides[index].entries]
    return tuple(credits)


def _absences(
    results: Results, matches: list[MatchResult], settings: RankingSettings
) -> Iterator[_Absence]:
    begun, begun_numbers = results.begun_rounds(), results.begun_numbers()
    for match in matches:
        if match.games:
            continue
        # A forfeit is a result at once. Byes and withdrawals wait for their round.
        if match.round in begun_numbers or any(side.forfeited for side in match.sides):
            yield from _unplayed(match, settings)

    drawn = {(m.round, entry) for m in matches for side in m.sides for entry in side.entries}
    for entrant in results.entrants:
        for turn in begun:
            if (turn.number, entrant.id) in drawn:
                continue
            if entrant.first_round is not None and turn.number < entrant.first_round:
                yield entrant.id, settings.before_joining, Credit(turn.night, round=turn.number)
            elif entrant.last_round is not None and turn.number > entrant.last_round:
                yield entrant.id, settings.after_withdrawing, Credit(turn.night, round=turn.number)


def _unplayed(match: MatchResult, settings: RankingSettings) -> Iterator[_Absence]:
    """The sides of a match that were absent, or were left with nobody to play."""
    awards = [_award(match, side, settings) for side in match.sides]
    for index, (side, award) in enumerate(zip(match.sides, awards, strict=True)):
        if award is None:
            continue
        # In a walkover, a fixed score is also scored against the other side.
        others = awards[:index] + awards[index + 1 :] if len(match.present) == 1 else []
        fixed = (other.points for other in others if other and other.score == "fixed")
        conceded = 0 if side.withdrawn else max(fixed, default=0)
        credit = Credit(
            match.night,
            points_against=conceded,
            opponents=_opponents(match, index),
            moved_from=match.moved_from,
            round=match.round,
        )
        for entry in side.entries:
            yield entry, award, credit


def _award(match: MatchResult, side: Side, settings: RankingSettings) -> Award | None:
    if side.withdrawn:
        return settings.after_withdrawing
    if side.forfeited:
        return settings.forfeit_loss
    if len(match.sides) == 1:
        return settings.sit_out if match.sit_out else settings.bye
    return settings.forfeit_win if len(match.present) == 1 else None


def _awarded(credit: Credit, award: Award, sample: list[Credit], wins: int) -> Credit:
    credit = credit._replace(
        won=wins * (award.result == "win"),
        drawn=wins * (award.result == "draw"),
        lost=wins * (award.result == "loss"),
        form=wins * {"win": "W", "draw": "D", "loss": "L", "none": ""}[award.result],
        points_for=award.points if award.score == "fixed" else 0,
    )
    if not sample:
        return credit
    return credit._replace(
        points_for=fsum([played.points_for for played in sample]) / len(sample),
        points_against=fsum([played.points_against for played in sample]) / len(sample),
    )
