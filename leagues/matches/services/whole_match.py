"""A match's whole result at once. What follows from it, such as a bracket, sees only the end."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import F

from leagues.core import writes
from leagues.core.log import log_match
from leagues.core.writes import save_fields
from leagues.formats.deciding import GameResult, Verdict, winners_in_order
from leagues.matches.length import length_of
from leagues.matches.no_score import check_winner_alone, why_score_needed
from leagues.matches.services.matches import add_game, games_of, score_line, settle, verdict_of
from leagues.matches.services.results import already_says, changing_match
from leagues.models import Match, MatchGame, MatchSide
from scoring.actors import Actor
from scoring.engine import Refusal
from scoring.engine.wording import counted
from scoring.services import record_final

State = MatchSide.State

MOST_GAMES = 200
# Added to every game's number, so that renumbering breaks no unique constraint.
_SPARE_NUMBERS = 10_000

# A game's table within its match, from 0, and its number on that table, from 1.
Place = tuple[int, int]


@dataclass(frozen=True)
class TypedGame:
    """With no `totals`, it records only the `winner`."""

    totals: Sequence[int] = ()
    winner: int | None = None
    time: bool = False
    overrule_note: str = ""


def places_of(match: Match, count: int) -> list[Place]:
    """Where its first `count` games go: table by table, and any deciders on the first table."""
    boards, wanted = match.stage.tables_per_match, match.games_wanted
    usual = [(board, number) for number in range(1, wanted + 1) for board in range(boards)]
    return [*usual, *((0, wanted + extra) for extra in range(1, count - len(usual) + 1))][:count]


def enter_match(match: Match, games: Sequence[TypedGame], *, by: Actor, seen: str = "") -> None:
    """These games, in the order of play, in place of the match's games or its forfeit.

    A game whose result is unchanged keeps its sheet, even if it moves to another number.
    """
    with changing_match(match, seen):
        _replace_games(match, dict(zip(places_of(match, len(games)), games, strict=True)), by)


def enter_games_won(match: Match, won: Sequence[int], *, by: Actor, seen: str = "") -> None:
    """How many games each side won. Games already recorded keep their scores, if they fit."""
    with changing_match(match, seen):
        check_games_won(match, won)
        _replace_games(match, _games_for(match, won), by)


def check_games_won(match: Match, won: Sequence[int]) -> tuple[int, ...]:
    """The match's winners, or a refusal if it cannot end with these numbers of games."""
    if why := why_score_needed(match.stage, match):
        raise Refusal(why)
    if len(won) != (sides := match.sides.count()) or min(won) < 0:
        raise Refusal(f"Give {sides} numbers of games won, one for each side, none below 0.")
    verdict = _verdict(match, winners_in_order(won), sides) if sum(won) <= MOST_GAMES else None
    if not verdict or not verdict.winners or verdict.games_counted < sum(won):
        typed = "–".join(map(str, won))
        raise Refusal(f"This match is {length_of(match)}, so it cannot end {typed} in games.")
    return verdict.winners


def _verdict(match: Match, winners: Sequence[int], sides: int) -> Verdict:
    games = [GameResult((0,) * sides, (winner,), scored=False) for winner in winners]
    return verdict_of(match, games, sides)


def _games_for(match: Match, won: Sequence[int]) -> dict[Place, TypedGame]:
    sides, places = len(won), places_of(match, sum(won))

    def side_of(game: TypedGame) -> int:
        return (game.winner or 0) % sides

    recorded = {
        (link.board, link.number): TypedGame(link.game.score, link.game.winners[0])
        for link in games_of(match)
        if link.counted and len(link.game.winners) == 1
    }
    # If a side has more wins on record than it really won, any of them may be the wrong one.
    wins = Counter(map(side_of, recorded.values()))
    fitting = {at: g for at, g in recorded.items() if wins[side_of(g)] <= won[side_of(g)]}
    kept = {at: game for at, game in fitting.items() if at in places}
    missing = winners_in_order(won)
    for game in kept.values():
        missing.remove(side_of(game))
    games = [kept.get(at) or TypedGame(winner=missing.pop(0)) for at in places]
    if _verdict(match, list(map(side_of, games)), sides).games_counted < len(games):
        games.sort(key=lambda game: won[side_of(game)])  # The deciding game must come last.
    return dict(zip(places, games, strict=True))


def _replace_games(match: Match, games: dict[Place, TypedGame], by: Actor) -> None:
    if match.sides.exclude(state__in=[State.PRESENT, State.FORFEIT]).exists():
        raise Refusal(f"{match} has a side missing, so it has no score. Reset it first.")
    if not games:
        raise Refusal("Give at least one game. To clear the result, reset the match.")
    before = score_line(match)
    changed = bool(match.sides.filter(state=State.FORFEIT).update(state=State.PRESENT))
    links = games_of(match)
    old_places = {link.pk: (link.board, link.number) for link in links}
    unchanged, reused = _links_for(links, games)
    _renumber(match, unchanged | reused)
    changed |= old_places != {link.pk: at for at, link in unchanged.items()}
    for ordinal, (at, game) in enumerate(games.items(), start=1):
        if at not in unchanged:
            changed = True
            like = next((link for link in links if link.board == at[0] and link.counted), None)
            link = reused.get(at) or add_game(match, *at, like=like)
            _write(match, link, game, by, f"Game {ordinal}: " * (len(games) > 1))
    match.games.update(correctable_until=None)

    settle(match)
    if (needed := match.games.filter(counted=True).count()) < len(games):
        raise Refusal(
            f"This match is {length_of(match)}, so it was over after {counted(needed, 'game')}. "
            "Check the scores and their order."
        )
    if changed:
        writes.mark_results_changed(match.stage.competition.club_id)
        what = ": corrected." if before else ": result entered."
        log_match(match, by, what, before=before, after=score_line(match))
    if match.finished:
        save_fields(match, confirmation=Match.Confirmation.CONFIRMED)
    match.stage.handler.after_result(match, by)


def _links_for(
    links: list[MatchGame], games: dict[Place, TypedGame]
) -> tuple[dict[Place, MatchGame], dict[Place, MatchGame]]:
    """The games that already say what was typed, and those to be written over, by new place."""
    spare = {(link.board, link.number): link for link in links}
    unchanged: dict[Place, MatchGame] = {}
    for may_move in (False, True):
        for at, game in games.items():
            for was, link in spare.items():
                in_reach = was[0] == at[0] if may_move else was == at
                same = already_says(link.game, game.totals, game.winner)
                if at not in unchanged and in_reach and same:
                    unchanged[at] = spare.pop(was)
                    break
    return unchanged, {at: spare[at] for at in games if at in spare and at not in unchanged}


def _renumber(match: Match, kept: dict[Place, MatchGame]) -> None:
    """Give these games their new numbers, and set the others aside."""
    ids = [link.pk for link in kept.values()]
    match.games.exclude(pk__in=ids).update(detached=True, counted=False)
    match.games.filter(pk__in=ids).update(number=F("number") + _SPARE_NUMBERS)
    for (_, number), link in kept.items():
        save_fields(link, number=number)


def _write(match: Match, link: MatchGame, game: TypedGame, by: Actor, label: str) -> None:
    try:
        if not game.totals:
            check_winner_alone(match, game.winner)
        record_final(
            link.game,
            game.totals,
            winner=game.winner,
            time=game.time,
            overrule_note=game.overrule_note,
            by=by,
            tell_host=False,
        )
    except Refusal as refusal:
        raise Refusal(f"{label}{refusal}", code=refusal.code) from None
