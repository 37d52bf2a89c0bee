"""One night's highlights and results, as sentences. They name nobody for doing badly."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from itertools import groupby

from django.db.models import Exists, OuterRef, Q, QuerySet

from leagues.core.names import sort_key
from leagues.matches.queries import ListedMatch, list_matches
from leagues.models import Competition, Match, Night, NightTotal, Stage
from leagues.ranking.ratings.skills import Move
from leagues.ranking.wording import best_game_in_words, scoreline, winners_in_words
from leagues.ratings.queries import ClubRatings, played_games, player_names
from leagues.ratings.statistics.games import Appearance, BoldBid, PlayedGame, overview
from leagues.standings.queries import former_names, load_record, night_table
from scoring.engine.wording import listed

_MOST_NAMED = 3
_TRUMPS = (" in spades", " in hearts", " in diamonds", " in clubs", "")


@dataclass(frozen=True)
class Recap:
    # Each highlight is a title and a sentence. Results are a round's title and its lines.
    highlights: list[tuple[str, str]]
    results: list[tuple[str, list[str]]]
    unfinished: int
    ratings_lag: bool


def nights_played(competition: Competition) -> QuerySet[Night, date]:
    """The dates that have a report, the latest first."""
    with_games = Q(date__in=competition.games.filter(counted=True).values("date"))
    with_totals = Exists(NightTotal.objects.filter(night=OuterRef("pk")))
    nights = competition.nights.filter(with_games | with_totals)
    return nights.order_by("-date").values_list("date", flat=True)


def recap_of(night: Night) -> Recap:
    competition = night.competition
    games = played_games(competition.games.filter(date=night.date, counted=True))
    matches = [match for match in list_matches(night.matches.all()) if not match.is_bye]
    ratings, names = ClubRatings(competition.club), player_names(competition.club)
    here = {player for game in games for side in game.sides for player in side}
    moves = {names[pk]: move for pk, move in ratings.moves(night.date).items() if pk in here}

    def side_name(appearance: Appearance) -> str:
        if appearance.players:
            return " & ".join(names[player] for player in appearance.players)
        [match] = list_matches(Match.objects.filter(games=appearance.game.key), with_games=False)
        return match.sides[appearance.side % len(match.sides)].name

    finished = [match for match in matches if match.finished]
    rounds = groupby(finished, lambda match: (match.stage, match.round_name))
    return Recap(
        highlights=[
            *_honours(night),
            *_game_highlights(games, names, side_name),
            *_rating_highlights(moves),
        ],
        results=[(title, [_result(m) for m in own]) for (_, title), own in rounds],
        unfinished=len(matches) - len(finished),
        ratings_lag=ratings.lagging,
    )


def stages_on(night: Night) -> QuerySet[Stage]:
    that_night = Q()
    for rows in (night.rounds, night.matches, night.totals):
        that_night |= Q(pk__in=rows.values("stage"))
    return night.competition.stages.filter(that_night)


def _honours(night: Night) -> Iterator[tuple[str, str]]:
    """The winner of each table that was played for, and the best game of any stage."""
    games = []
    for stage in stages_on(night):
        record = load_record(stage)
        table = night_table(stage, record, night.date)
        names = record.names | former_names(stage)[night.date]
        if table.winners and stage.handler.has_table:
            winners = winners_in_words(table, stage.ranking_settings.measure, names)
            yield "Night’s winner", f"{winners}."
        if table.best_game is not None:
            games.append((table.best_game, best_game_in_words(table, names)))
    if games:
        yield "Best game", f"{max(games)[1]}."


def _game_highlights(
    games: list[PlayedGame], names: Mapping[int, str], side_name: Callable[[Appearance], str]
) -> Iterator[tuple[str, str]]:
    night = overview(games)
    if (bold := night.boldest_bid) and bold.hand.made:
        known = bold.by.players[bold.hand.bidder :]
        yield "Boldest bid", _bid(bold, names[known[0]] if known else side_name(bold.by))
    if win := night.comeback:
        yield "Biggest comeback", f"{side_name(win)} won from {win.game.summary.comeback} behind."


def _bid(bold: BoldBid, bidder: str) -> str:
    bid = f"shot the {bold.name.lower()}" if bold.hand.is_moon else f"bid {bold.name}"
    return f"{bidder} {bid}{_TRUMPS[bold.hand.trump]} and made it."


def _rating_highlights(moves: Mapping[str, Move]) -> Iterator[tuple[str, str]]:
    risen = sorted((-move.change, sort_key(name), name) for name, move in moves.items())
    lines = [
        f"{name} +{-size} to {moves[name].rating.value}"
        for size, _, name in risen[:_MOST_NAMED]
        if size < 0
    ]
    if lines:
        yield "Ratings up", f"{', '.join(lines)}."


def _result(match: ListedMatch) -> str:
    if absent := [side.name for side in match.sides if side.absent]:
        present = [side.name for side in match.sides if not side.absent]
        if not present:
            return f"{listed(absent)} did not play"
        return f"{listed(present)} won by forfeit over {listed(absent)}"

    sides = sorted(match.sides, key=lambda side: (side.won, side.points), reverse=True)
    names, order = [side.name for side in sides], [side.position for side in sides]
    winners = sum(side.won for side in match.sides)
    if winners == len(names):
        outcome = f"{names[0]} drew with {listed(names[1:])}"
    else:
        outcome = f"{listed(names[:winners])} beat {listed(names[winners:])}"
    games = [game for game in match.games if game.counted]
    if not all(game.scored for game in games):
        won = f", {scoreline([side.games_won for side in sides])} in games"
        return outcome + won * match.counts_games
    return ", ".join([outcome, *(scoreline([g.points[at] for at in order]) for g in games)])
