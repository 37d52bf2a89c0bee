"""Changes to a match: following the pad, typed scores, forfeits, resets, confirming, moving."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import date

from django.db import transaction
from django.db.models import Q, QuerySet

from leagues.core import writes
from leagues.core.log import listed, log_match
from leagues.core.tonight import day_name, tonights_date
from leagues.core.writes import competition_write, save_fields
from leagues.matches.length import length_of
from leagues.matches.new_dates import agree_to_move
from leagues.matches.no_score import check_winner_alone
from leagues.matches.queries import listed_match
from leagues.matches.seen import check_game, check_match, check_sides
from leagues.matches.services.lineups import reseat
from leagues.matches.services.matches import (
    begun_games,
    detach_games,
    save_result,
    score_line,
    settle,
    start_games,
)
from leagues.matches.services.rounds import discard_empty_nights, night_on
from leagues.models import Competition, Match, MatchGame, MatchSide, Night
from leagues.ranking.wording import scoreline
from pitchleague.plumbing.compiled import CompiledQuery
from pitchleague.plumbing.gone import Gone
from scoring.actors import Actor
from scoring.engine import Refusal, Rules, judge_final
from scoring.models import Game
from scoring.services import record_final

State = MatchSide.State

_MATCH = CompiledQuery(Match.objects.select_related("stage__competition", "night", "table"), "pk")


@contextmanager
def changing_match(match: Match, seen: str = "") -> Iterator[None]:
    """Lock and reload the match, and refuse if it is no longer as it was `seen`."""
    with competition_write(match.stage.competition, reload=match):
        check_match(match, seen)
        yield


@transaction.atomic
def open_games(match: Match) -> list[MatchGame]:
    """The game to play now on each of the match's tables: none, once it is over."""
    with writes.match_lock(match.stage.competition_id, match.pk):
        if (current := _MATCH.first(match.pk)) is None:
            raise Gone
        return start_games(current)


def game_changed(link: MatchGame, match: Match, by: Actor) -> None:
    """Follow a change to a game's sheet, in the transaction that holds the locks."""
    game, competition = link.game, match.stage.competition
    was_counted = link.counted
    before = _score_before(match, link) if was_counted else ""
    moved, recounted = save_result(match, link)
    if not (moved or was_counted):
        writes.bump_live_version(competition.pk)
        return
    if was_counted and moved:
        [now] = (each for each in listed_match(match).games if each.id == game.pk)
        after = now.score_text if game.finished else "still playing"
        which = f"game {link.number} " * (length_of(match).games > 1)
        log_match(match, by, f": {which}corrected.", before=before, after=after)
    elif game.finished and not was_counted:
        log_match(match, by, ": game over.", after=scoreline(game.score))
    # As late as can be, since every table that ends a game waits here until this one commits.
    if was_counted or recounted:
        writes.mark_result_changed(competition)
    else:
        writes.mark_changed(competition.pk)
    if was_counted or game.finished:
        match.stage.handler.after_result(match, by)


def enter_score(
    match: Match,
    totals: Sequence[int],
    *,
    by: Actor,
    link: MatchGame | None = None,
    board: int | None = None,
    number: int | None = None,
    winner: int | None = None,
    time: bool = False,
    overrule_note: str = "",
    seen: str = "",
) -> MatchGame:
    """An organiser's typed score for the next game (at `board`), or in place of the game `link`.

    With no `totals`, it records only the `winner`.
    It comes from the desk, so it needs no confirming. With the next game's `number`, the match's
    earlier games need not be as they were `seen`.
    """
    with changing_match(match):
        if link is None:
            check_game(match, seen, totals, board=board, number=number)
        else:
            link.refresh_from_db()
            if link.detached:
                raise Refusal(f"That game of {match} has been set aside, so it takes no score.")
            if already_says(link.game, totals, winner):
                check_sides(match, seen)
            else:
                check_game(match, seen, totals, board=link.board, number=link.number)
        if not match.is_playable:
            raise Refusal(f"{match} has a side missing, so it has no score. Reset it first.")
        if not totals:
            check_winner_alone(match, winner)
        link = link or next((up for up in start_games(match) if board in {None, up.board}), None)
        if link is None:
            raise Refusal(f"{match} is already over. Choose the game to correct.")
        record_final(
            link.game, totals, winner=winner, time=time, by=by, overrule_note=overrule_note
        )
        # Totals that agree with the sheet add no line, and are the organiser's score all the same.
        save_fields(link, correctable_until=None)
        match.refresh_from_db()
        if match.finished:
            _set_confirmation(match, Match.Confirmation.CONFIRMED, by)
    return link


def named_winner(game: Game) -> int | None:
    """The side that won a finished game, if the highest total alone would not say so."""
    if not game.finished or not game.winners or game.winners == _leaders(game.score):
        return None
    return int(game.winners[0])


def winner_kept(game: Game, totals: Sequence[int], *, time: bool) -> int | None:
    """For a correction that names no winner: the one named before, if the rules still allow it."""
    winner = named_winner(game)
    try:
        judge_final(Rules.model_validate(game.rules), totals, winner=winner, time=time)
    except Refusal:
        return None
    return winner


def forfeit(match: Match, positions: Collection[int], *, by: Actor, seen: str = "") -> None:
    """The sides at these positions did not play. Any other forfeit in the match is lifted."""
    with changing_match(match, seen):
        playing = match.sides.filter(state__in=[State.PRESENT, State.FORFEIT])
        if playing.count() < match.sides.count():
            raise Refusal(f"{match} has no opponent yet, or a bye, so nobody can forfeit it.")
        absent = playing.filter(position__in=positions).prefetch_related("entries")
        if not absent:
            raise Refusal("Choose the side that forfeits, or both.")
        names = listed([entry for side in absent for entry in side.played_by])
        log_match(match, by, ": forfeited by ", *names, ".", before=score_line(match))
        playing.update(state=State.PRESENT)
        absent.update(state=State.FORFEIT)
        detach_games(match)
        settle(match)
        _set_confirmation(match, Match.Confirmation.CONFIRMED, by, changed=True)


def reset_match(match: Match, *, by: Actor, seen: str = "") -> None:
    """Back to unplayed, with no forfeit, nor a walkover by anyone who has come back since.

    The old score stays in the log.
    """
    with changing_match(match, seen):
        log_match(match, by, ": reset.", before=score_line(match))
        match.sides.filter(state=State.FORFEIT).update(state=State.PRESENT)
        sides_back(match).update(state=State.PRESENT)
        detach_games(match)
        settle(match)
        match.stage.handler.after_result(match, by)


def sides_back(match: Match) -> QuerySet[MatchSide]:
    """Those that gave this walkover, and are playing again."""
    active = match.stage.places.filter(withdrawn_from=None).values("entry")
    sides = match.sides.filter(state=State.WITHDRAWN, entries__in=active)
    return sides if match.stage.handler.fixed_opponents else sides.none()


def matches_of(competition: Competition, ids: Collection[int]) -> QuerySet[Match]:
    return Match.objects.filter(stage__competition=competition, pk__in=ids)


@contextmanager
def resetting(competition: Competition, seen: Mapping[int, str], *, by: Actor) -> Iterator[None]:
    """Around a change that raised `NeedsReset`. Both happen, or neither.

    `seen` has what the director was shown of each match to reset, by its id.
    """
    with competition_write(competition):
        # The latest first, so that no reset changes the sides of a match that has begun.
        matches = list(matches_of(competition, seen).order_by("-stage__number", "-number"))
        for match in matches:
            check_match(match, seen[match.pk])
        for match in matches:
            reset_match(match, by=by)
        yield


def confirm_result(match: Match, *, agreed: bool = True, by: Actor, seen: str = "") -> None:
    """Confirm the result or, if not `agreed`, send it to the organiser as disputed."""
    with changing_match(match, seen):
        if not match.finished:
            raise Refusal(f"{match} is not over yet.")
        answer = Match.Confirmation.CONFIRMED if agreed else Match.Confirmation.DISPUTED
        if match.confirmation != answer:
            log_match(match, by, f": {answer}.", after=score_line(match))
            _set_confirmation(match, answer, by)


def postpone_match(match: Match, day: date, *, by: Actor, seen: str = "") -> None:
    """The match stays in its round, but is played, and rated, on another day."""
    with changing_match(match, seen):
        competition, before = match.stage.competition, day_name(match.night.date)
        own, night = Match.objects.filter(pk=match.pk), night_on(competition, day)
        agree_to_move(match.stage, match.night, night, _games_that_move(own, day), by=by)
        own.exclude(night=night).update(table_by_hand=False)
        move_matches(own, night)
        discard_empty_nights(competition)
        log_match(match, by, ": moved.", before=before, after=day_name(day))
        match.refresh_from_db()
        match.stage.handler.after_match_moved(match, by)


def move_matches(matches: QuerySet[Match], night: Night) -> None:
    """What is still to play on a night to come is for today's rosters."""
    moving = Match.objects.filter(pk__in=list(matches.values_list("pk", flat=True)))
    if night.date >= tonights_date(night.competition.club):
        sides = MatchSide.objects.filter(match__in=moving.exclude(night=night))
        to_play = sides.exclude(former_roster=None).exclude(match__status=Match.Status.FINISHED)
        to_play.update(seats_former_roster=False)
        to_play.exclude(match__games__in=begun_games()).update(former_roster=None)
    moving.update(night=night)
    if _games_that_move(moving, night.date).update(date=night.date):
        writes.mark_results_changed(night.competition.club_id)
        for match in moving.filter(status=Match.Status.READY):
            reseat(match)


def _games_that_move(matches: QuerySet[Match], day: date) -> QuerySet[MatchGame]:
    """A match that is put off in mid-play leaves its finished games on their own night."""
    left = Q(match__status=Match.Status.PLAYING, counted=True, date__lt=day)
    return MatchGame.objects.filter(match__in=matches).exclude(left)


def _set_confirmation(
    match: Match, answer: Match.Confirmation, by: Actor, *, changed: bool = False
) -> None:
    if changed or match.confirmation != answer:
        save_fields(match, confirmation=answer)
        match.stage.handler.after_result(match, by)


def already_says(game: Game, totals: Sequence[int], winner: int | None) -> bool:
    """Whether the game has this result already, as when two people type the same score."""
    winners = _leaders(totals) if winner is None else [winner]
    return game.finished and (game.score, game.winners) == (list(totals), winners)


def _leaders(totals: Sequence[int]) -> list[int]:
    return [side for side, total in enumerate(totals) if total == max(totals)]


def _score_before(match: Match, changed: MatchGame) -> str:
    """A corrected game's old score: what the match's points, not yet settled again, hold for it."""
    listed = listed_match(match)
    others = [game.points for game in listed.games if game.counted and game.id != changed.game_id]
    points = [side.points - sum(each[side.position] for each in others) for side in listed.sides]
    return scoreline(points if any(points) else ())
