"""What `scoring` asks of whoever runs a hosted game. `leagues` registers itself at start-up."""

from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import datetime
from enum import IntEnum, StrEnum
from typing import Protocol

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest

from scoring.actors import Actor
from scoring.models import Game


class Access(IntEnum):
    """What someone may do to a game's sheet. Each level includes those before it."""

    NONE = 0
    LATE = 1  # The game is closed to them: their lines are kept for an organiser to review.
    SCORE = 2
    MANAGE = 3


class Confirmation(StrEnum):
    NOT_ASKED = ""
    WANTED = "wanted"
    CONFIRMED = "confirmed"
    DISPUTED = "disputed"


@dataclass(frozen=True)
class Link:
    label: str
    url: str


@dataclass(frozen=True)
class Occasion:
    """Where a game stands in its competition. It is shown to anyone who may read the game."""

    place: str = ""  # "Round 3 · Table 2"
    links: tuple[Link, ...] = ()
    confirmation: Confirmation = Confirmation.NOT_ASKED
    time_called: bool = False
    ends_at: datetime | None = None  # When time will be called, if a clock is running.
    replaced: bool = False  # By a reset or a forfeit, so that it counts for nothing.


@dataclass(frozen=True)
class NextGame:
    """A game that some of a game's players go on to."""

    id: str
    place: str  # "Round 4 · Table 1"
    sides: str
    # Whether it is for the same players and no others, so that nobody need be asked.
    same_people: bool


class Host(Protocol):
    def read_afresh(self, game: Game) -> bool:
        """Forget what was read for the game. True if it is in play, so that a line that neither
        begins nor ends it needs no `transaction` and no call of `changed`.
        """

    def transaction(self, game: Game, *, for_lines: bool) -> AbstractContextManager[bool]:
        """With the locks that come before the game's own, which may be fewer `for_lines`.

        It gives whether what `read_afresh` last read is still true.
        """

    def may_read(self, game: Game, request: HttpRequest) -> bool:
        """Whether the sheet is open to a visitor who has no access to score it."""

    def access(self, game: Game, actor: Actor, key: str) -> Access:
        """What the actor may do, `key` being the one that their phone was let in with, if any."""

    def desk_url(self, game: Game) -> str:
        """The page from which an organiser runs the game's night."""

    def changed(self, game: Game, by: Actor) -> None:
        """Follow a change to the game. This runs last, in the same transaction."""

    def occasion(self, game: Game) -> Occasion:
        """What to show around the game."""

    def confirm(self, game: Game, by: Actor, *, agreed: bool) -> None:
        """Confirm or dispute the result of the game's match."""

    def next_games(self, game: Game, key: str) -> list[NextGame]:
        """Where this game's players play next, as far as `key` can follow them."""

    def open_next(self, game: Game, key: str, choice: str) -> Game | None:
        """The one of `next_games` with this id, started if need be."""

    def new_game_url(self, game: Game, key: str) -> str:
        """The page on which `key` can start another game at a finished game's table, if any."""

    def where_next(self, game: Game) -> list[str]:
        """A sentence for each side of a match that has just ended, on what is next for them."""


_hosts: list[Host] = []


def register(host: Host) -> None:
    _hosts[:] = [host]


def host() -> Host:
    if not _hosts:
        raise PermissionDenied("This game belongs to a competition that is not on this site.")
    return _hosts[0]
