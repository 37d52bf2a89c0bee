"""Keeps a match in step with its games. Hold the competition's lock, or the match's."""

from typing import NamedTuple

from django.db.models import QuerySet

from leagues.core.tonight import NightState, state_of
from leagues.core.writes import bump_live_version, mark_result_changed, save_fields
from leagues.formats.deciding import GameResult, Verdict, decide, game_result
from leagues.matches.length import length_of
from leagues.matches.services.lineups import (
    check_nobody_twice,
    check_not_at_another_table,
    lineup,
    lineup_of,
    seats,
    substitutions_for,
)
from leagues.models import Match, MatchGame, MatchSide, Night
from leagues.ranking.wording import scoreline
from pitchleague.plumbing.compiled import CompiledQuery, insert_rows, update_row
from scoring.services import start_game
from scoring.sheets import rules_of

State = MatchSide.State

UNDER_WAY = (Match.Status.READY, Match.Status.PLAYING)

_GAMES = CompiledQuery(MatchGame.objects.filter(detached=False).select_related("game"), "match")
_SIDES = CompiledQuery(MatchSide.objects.all(), "match")


class Settled(NamedTuple):
    moved: bool
    # Whether a game has begun or ceased to count.
    recounted: bool


def games_of(match: Match) -> list[MatchGame]:
    links = _GAMES.all(match.pk)
    for link in links:
        link.match = match
    return links


def begun_games() -> QuerySet[MatchGame]:
    """The games that have something on their sheet, and have not been set aside."""
    return MatchGame.objects.filter(detached=False, game__last__isnull=False)


def start_games(match: Match) -> list[MatchGame]:
    """The game to play now on each of the match's tables, started if need be.

    Games are made only when wanted, so that they get the rules and substitutes of the night.
    """
    if match.status not in UNDER_WAY:
        return []
    links = games_of(match)
    if due := boards_to_start(match, links):
        links += [add_game(match, board, number) for board, number in due]
        bump_live_version(match.stage.competition_id)
    unfinished = {link.board: link for link in reversed(links) if not link.game.finished}
    return [unfinished[board] for board in sorted(unfinished)]


def boards_to_start(match: Match, links: list[MatchGame]) -> list[tuple[int, int]]:
    """Each of the match's tables that is ready for another game, with that game's number."""
    if match.status not in UNDER_WAY:
        return []
    boards, wanted = match.stage.tables_per_match, match.games_wanted
    level = len(links) >= wanted * boards and all(link.game.finished for link in links)
    due = []
    for board in range(boards):
        here = [link for link in links if link.board == board]
        idle = all(link.game.finished for link in here)
        if idle and (len(here) < wanted or (level and board == 0)):
            due.append((board, max((link.number for link in here), default=0) + 1))
    return due


def add_game(match: Match, board: int, number: int, *, like: MatchGame | None = None) -> MatchGame:
    """A game that was left out of a past match takes the rules and players of one `like` it."""
    rules = rules_of(like.game) if like else match.rule_set
    sides = lineup_of(like) if like else lineup(match, board, rules)
    check_nobody_twice(sides)
    if not like and substitutions_for(match):
        # Or two tables that start together could both seat the substitute.
        Night.objects.select_for_update(no_key=True).values("pk").get(pk=match.night_id)
        check_not_at_another_table(match, sides)
    names = [[sitter.name for sitter in side] for side in sides]
    game = start_game(rules, names, rules_name=match.stage.rules_name, hosted=True)
    table = match.table
    if table and board:
        table, _ = match.stage.competition.tables.get_or_create(number=table.number + board)
    link = match.games.create(
        competition_id=match.stage.competition_id,
        game=game,
        board=board,
        number=number,
        table=table,
        date=match.night.date,
    )
    insert_rows(seats(link, sides))
    return link


def settle(match: Match) -> bool:
    """Work out the match's result afresh from its sides and games. True if anything moved."""
    settled = save_result(match)
    if settled.recounted:
        mark_result_changed(match.stage.competition)
    return settled.moved


def save_result(match: Match, changed: MatchGame | None = None) -> Settled:
    """The same, for a caller who raises the versions. Saves `changed.correctable_until` too."""
    sides, links = _SIDES.all(match.pk), games_of(match)
    finished = [link for link in links if link.game.finished]
    verdict = _verdict(match, sides, finished)
    if any(side.state == State.UNDECIDED for side in sides):
        status = Match.Status.WAITING
    elif verdict.winners or any(side.state != State.PRESENT for side in sides):
        status = Match.Status.FINISHED
    else:
        begun = any(link.game.last for link in links)
        status = Match.Status.PLAYING if begun else Match.Status.READY

    moved = has_new_status = status != match.status
    if moved:
        match.status, match.confirmation = status, Match.Confirmation.NONE
        update_row(match, ["status", "confirmation"])
    for side in sides:
        at = side.position
        result = (at in verdict.winners, verdict.games_won[at], verdict.points[at])
        if result != (side.won, side.games_won, side.points):
            side.won, side.games_won, side.points = result
            update_row(side, ["won", "games_won", "points"])
            moved = True
        if side.former_roster_id and status != Match.Status.FINISHED and not links:
            _check_former_roster(match, side, was_reset=has_new_status)
    counted = finished[: verdict.games_counted]
    recounted = any(link.counted != (link in counted) for link in links)
    for link in links:
        until = changed.correctable_until if changed and changed == link else link.correctable_until
        now = (link in counted, until)
        if now != (link.counted, link.correctable_until):
            link.counted, link.correctable_until = now
            update_row(link, ["counted", "correctable_until"])
    return Settled(moved or recounted, recounted)


def _check_former_roster(match: Match, side: MatchSide, *, was_reset: bool) -> None:
    """A match that is reset is for today's roster, unless its night is over: then it is retyped."""
    is_theirs = side.entries.filter(former_rosters=side.former_roster_id).exists()
    if not is_theirs or (was_reset and state_of(match.night) != NightState.OVER):
        save_fields(side, former_roster=None, seats_former_roster=False)


def detach_games(match: Match) -> None:
    """Set the match's games aside. Their sheets stay, for the log and for phones still on them."""
    if match.games.filter(counted=True).exists():
        mark_result_changed(match.stage.competition)
    match.games.update(detached=True, counted=False)


def discard_empty_games(match: Match) -> None:
    match.games.filter(game__last=None).update(detached=True)


def score_line(match: Match) -> str:
    """The finished games, as in "11–7, 9–12"."""
    return ", ".join(scoreline(link.game.score) for link in games_of(match) if link.game.finished)


def verdict_of(match: Match, results: list[GameResult], sides: int) -> Verdict:
    """How the match would stand after these games."""
    (games, by), must_win = length_of(match), match.stage.handler.must_win
    return decide(results, sides=sides, games=games, by=by, must_win=must_win)


def _verdict(match: Match, sides: list[MatchSide], finished: list[MatchGame]) -> Verdict:
    count, states = len(sides), {side.state for side in sides}
    if states != {State.PRESENT}:
        present = tuple(side.position for side in sides if side.state == State.PRESENT)
        winners = () if State.UNDECIDED in states else present
        return Verdict((0,) * count, (0,) * count, winners, 0)
    games = (link.game for link in finished)
    results = [game_result(game.totals, game.winners, count, scored=game.scored) for game in games]
    return verdict_of(match, results, count)
