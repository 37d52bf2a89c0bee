"""Runs the games of matches on behalf of `scoring`."""

from contextlib import AbstractContextManager
from datetime import timedelta

from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import constant_time_compare

from leagues.core.access import keeps_score_in, may_read
from leagues.core.day import out_of_time_at
from leagues.core.tonight import tonights_date
from leagues.core.writes import (
    after_write,
    bump_live_version,
    check_not_over,
)
from leagues.matches import table_keys
from leagues.matches.game_locks import game_transaction, link_of, read_link
from leagues.matches.services.results import confirm_result, game_changed
from leagues.matches.services.table_cards import game_at
from leagues.matches.unanswered import unanswered_results
from leagues.models import Match, MatchGame, Round
from leagues.public.whereabouts.queries import shared_whereabouts
from scoring.actors import Actor
from scoring.host import Access, Confirmation, Link, NextGame, Occasion
from scoring.models import Game
from scoring.services.access import is_key_of

# How long after a game's end its table can correct a mistake without the organiser.
TIME_TO_CORRECT = timedelta(minutes=10)


class LeagueHost:
    """A game whose competition has been deleted is closed to everybody."""

    def read_afresh(self, game: Game) -> bool:
        link = read_link(game)
        if link is None or link.counted or link.competition.archived:
            return False
        match = _match(link)
        return match is not None and match.status == Match.Status.PLAYING

    def transaction(self, game: Game, *, for_lines: bool) -> AbstractContextManager[bool]:
        return game_transaction(game, for_lines=for_lines)

    def may_read(self, game: Game, request: HttpRequest) -> bool:
        if (link := link_of(game)) is None:
            return False
        return may_read(link.competition.club, request) or keeps_score_in(link.competition, request)

    def access(self, game: Game, actor: Actor, key: str) -> Access:
        if (link := link_of(game)) is None:
            return Access.NONE
        if _organises(link, actor):
            return Access.MANAGE
        if _is_own_key(link, key):
            is_open = table_keys.open_by_link
        elif link.detached and is_key_of(game, key):
            return Access.LATE  # The link of a match that has left the draw.
        elif actor.key:
            # A card is shown at its table, where the phone is let in. Sent with a request, it
            # would let a photograph reach games that it was never shown.
            return Access.NONE
        elif _is_own_card(link, key) or table_keys.find_table_key(key, link.competition):
            is_open = table_keys.open_by_card
        else:
            return Access.NONE
        match, until = _match(link), link.correctable_until
        past_correcting = link.game.finished and (until is None or until < timezone.now())
        if match is None or match.confirmation or past_correcting:
            return Access.LATE
        return Access.SCORE if is_open(match) else Access.LATE

    def desk_url(self, game: Game) -> str:
        return link.competition.url("manage") if (link := link_of(game)) else ""

    def changed(self, game: Game, by: Actor) -> None:
        if (link := link_of(game)) is None:
            return
        # Other people's lines have been held, and must not be lost.
        if link.competition.archived and _organises(link, by):
            check_not_over(link.competition)
        if match := _match(link):
            _time_corrections(link, match, by)
            game_changed(link, match, by)
            _settle_dispute(link, match, by)
            if match.stage.handler.queues_for_tables and (match.finished or not match.table_id):
                after_write(link.competition)
        else:
            bump_live_version(link.competition_id)

    def occasion(self, game: Game) -> Occasion:
        if (link := link_of(game)) is None:
            return Occasion(replaced=True)
        url = link.competition.url
        links = (Link("Standings", url("competition")), Link("My night", url("my-night")))
        if (match := _match(link)) is None:
            return Occasion(place=_joined(link.table), links=links, replaced=True)
        number = f"Game {link.number}" if match.games_wanted > 1 or link.number > 1 else None
        round_, limit = match.round, out_of_time_at(match)
        clock = round_.clock_ends_at if round_ and round_.status == Round.Status.OPEN else None
        return Occasion(
            place=_joined(match.round, link.table, number),
            links=links,
            confirmation=_confirmation(match),
            time_called=bool(
                (round_ and round_.time_called) or (limit and timezone.now() >= limit)
            ),
            ends_at=min(filter(None, [clock, limit]), default=None),
        )

    def confirm(self, game: Game, by: Actor, *, agreed: bool) -> None:
        link = link_of(game)
        if link and (match := _match(link)) and match.finished:
            confirm_result(match, agreed=agreed, by=by)

    def next_games(self, game: Game, key: str) -> list[NextGame]:
        return [_described(each) for each in _next_places(game, key)]

    def open_next(self, game: Game, key: str, choice: str) -> Game | None:
        places = {_id_of(place): place for place in _next_places(game, key)}
        return game_at(places[choice]) if choice in places else None

    def new_game_url(self, game: Game, key: str) -> str:
        link = link_of(game)
        match = _match(link) if link else None
        if not (link and link.table and match and match.finished) or match.stage.handler.has_draw:
            return ""
        table_key = table_keys.find_table_key(key, link.competition)
        # The night's code works at any table, and a card only at its own.
        if not (table_key and (table_key.night or table_key.table == link.table)):
            return ""
        here = table_keys.TableKey(link.table, table_key.night)
        return reverse("free-table", args=[here.token]) if here.opened_night() else ""

    def where_next(self, game: Game) -> list[str]:
        link = link_of(game)
        match = _match(link) if link else None
        if not (link and match and match.finished and match.stage.handler.has_draw):
            return []
        if tonights_date(link.competition.club) not in {
            link.date,
            match.round and match.round.opened_on,
        }:
            return []
        told = shared_whereabouts(link.competition)
        entries = link.competition.entries.filter(sides__match=match).order_by("sides__position")
        return [
            f"{name}: {told[pk].in_brief}"
            for pk, name in entries.values_list("pk", "name")
            if pk in told and told[pk].match != match.pk
        ]


def _match(link: MatchGame) -> Match | None:
    """The match that the game counts for."""
    return None if link.detached else link.match


def _organises(link: MatchGame, actor: Actor) -> bool:
    members = link.competition.club.memberships
    return actor.trusted or bool(actor.user and members.filter(user=actor.user).exists())


def _is_own_key(link: MatchGame, key: str) -> bool:
    return link.match is not None and constant_time_compare(key, link.match.key)


def _is_own_card(link: MatchGame, key: str) -> bool:
    return link.table is not None and constant_time_compare(key, link.table.key)


def _time_corrections(link: MatchGame, match: Match, by: Actor) -> None:
    """A game that a phone ends stays open to its table for a while, and an organiser's does not.

    Call it before the match is settled, while that still shows whether the game had ended.
    Settling saves it.
    """
    if not link.game.finished or _organises(link, by):
        link.correctable_until = None
    elif not (link.correctable_until or link.counted or match.finished):
        link.correctable_until = timezone.now() + TIME_TO_CORRECT


def _settle_dispute(link: MatchGame, match: Match, by: Actor) -> None:
    """An organiser's correction on the pad is their answer to a dispute, as a typed score is."""
    is_disputed = match.finished and match.confirmation == Match.Confirmation.DISPUTED
    if is_disputed and not link.game.held and _organises(link, by):
        confirm_result(match, by=by)


def _next_places(game: Game, key: str) -> list[table_keys.NextPlace]:
    """A card follows its players to any table. A link, or an organiser, stays with the match."""
    if (link := link_of(game)) is None:
        return []
    if link.match and (not key or (_is_own_key(link, key) and table_keys.open_by_link(link.match))):
        return table_keys.next_places(link, Match.objects.filter(pk=link.match.pk))
    table_key = table_keys.find_table_key(key, link.competition)
    return table_keys.next_places(link, table_key.matches()) if table_key else []


def _described(place: table_keys.NextPlace) -> NextGame:
    match = place.match
    table = f"Table {match.table.number + place.board}" if match.table else None
    where = _joined(match.round, table) or str(match)
    sides = " v ".join(side.name for side in match.sides.all())
    return NextGame(id=_id_of(place), place=where, sides=sides, same_people=place.same_people)


def _id_of(place: table_keys.Place) -> str:
    return f"{place.match.pk}-{place.board}"


def _joined(*parts: object) -> str:
    return " · ".join(str(part) for part in parts if part)


def _confirmation(match: Match) -> Confirmation:
    if not (match.stage.asks_confirmation and match.finished):
        return Confirmation.NOT_ASKED
    if match.confirmation:
        return Confirmation(match.confirmation)
    unanswered = unanswered_results(match.stage.competition).filter(pk=match.pk)
    is_wanted = table_keys.open_by_link(match) or unanswered.exists()
    return Confirmation.WANTED if is_wanted else Confirmation.NOT_ASKED
