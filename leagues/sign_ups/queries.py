"""Where each sign-up stands, and how many places are taken. Neither is stored."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from itertools import count

from django.db.models import Q
from django.shortcuts import get_object_or_404
from django.utils import timezone

from leagues.core.lookalikes import Lookalikes
from leagues.core.names import NameIndex, name_key
from leagues.limits import ENTRIES_IN_A_COMPETITION
from leagues.models import (
    Club,
    Competition,
    Email,
    Entry,
    RosterPlace,
    SignUp,
    SignUpPerson,
    StageEntry,
)
from scoring.engine.wording import counted

Kind = Competition.EntryKind
Step = SignUp.Step

_NEWS_LASTS = timedelta(days=30)


class State(StrEnum):
    IN = "in"
    WAITING = "waiting"
    WITHDRAWN = "withdrawn"


@dataclass(frozen=True)
class ListedSignUp:
    sign_up: SignUp
    state: State
    # On the waiting list, from 1.
    position: int | None
    # Those that it is playing in. Two who sign up together for singles have one each.
    entries: list[Entry]

    @property
    def is_held(self) -> bool:
        return self.sign_up.step == Step.HELD

    @property
    def wants_partner(self) -> bool:
        return self.sign_up.step in (Step.WAITING, Step.HELD) and is_single(self.sign_up)

    @property
    def asks_to_leave(self) -> bool:
        return self.sign_up.asks_to_leave and self.state == State.IN

    @property
    def to_tell(self) -> bool:
        """Whether it has news that no email has carried or will."""
        at, email = self.sign_up.news_at, self.sign_up.news_email
        is_emailed = email is not None and email.state in (Email.State.WAITING, Email.State.SENT)
        return self.state == State.IN and at is not None and at > _news_since() and not is_emailed


class SignUpList:
    """A competition's sign-ups in order. A place is one entry, and two singles share one."""

    def __init__(self, competition: Competition) -> None:
        self.competition = competition
        # Flat queries, which PostgreSQL plans well even with stale statistics.
        left = StageEntry.objects.filter(stage__competition=competition).exclude(
            withdrawn_from=None
        )
        entries = competition.entries.values_list("pk", flat=True)
        self._active = set(entries) - set(left.values_list("entry", flat=True))
        rosters = RosterPlace.objects.filter(entry__in=self._active)
        self._playing = {
            (entry, player): name
            for entry, player, name in rosters.values_list("entry", "player", "player__name")
        }
        self._named = {(entry, name_key(name)) for (entry, _), name in self._playing.items()}
        rows = competition.sign_ups.select_related("news_email")
        positions = count(1)
        self.all = [
            self._listed(row, positions)
            for row in rows.prefetch_related("people__player", "people__entry")
        ]
        self.waiting = [each for each in self.all if each.state == State.WAITING]
        self.held = [each for each in self.all if each.is_held]

    def _listed(self, sign_up: SignUp, positions: Iterator[int]) -> ListedSignUp:
        if sign_up.step == Step.WAITING:
            return ListedSignUp(sign_up, State.WAITING, next(positions), [])
        people = sign_up.people.all() if sign_up.step == Step.ENTERED else ()
        playing = (p.entry for p in people if (p.entry_id, p.player_id) in self._playing)
        entries = list(dict.fromkeys(filter(None, playing)))
        is_in = entries or sign_up.step == Step.HELD
        return ListedSignUp(sign_up, State.IN if is_in else State.WITHDRAWN, None, entries)

    def of(self, sign_up: SignUp) -> ListedSignUp:
        return next(each for each in self.all if each.sign_up == sign_up)

    def partner_of(self, own: ListedSignUp) -> SignUp | None:
        """The other single with whom an organiser paired this one."""
        others = (e for e in self.all if e is not own and own.entries and e.entries == own.entries)
        return next((e.sign_up for e in others if is_single(e.sign_up)), None)

    def name_keys(self) -> set[str]:
        """Of everyone who is playing, holds a place or waits for one."""
        typed = (p.name for e in (*self.waiting, *self.held) for p in e.sign_up.people.all())
        return set(map(name_key, (*self._playing.values(), *typed)))

    @property
    def taken(self) -> int:
        return _whole(self._halves_taken())

    @property
    def free(self) -> int | None:
        """For a newcomer, who does not pass those waiting. None if there is no limit."""
        if (places := self.competition.sign_up_places) is None:
            return None
        return 0 if self.waiting else max(0, places - self.taken)

    def next_in_line(self) -> list[SignUp]:
        """Those who fit now. Only a single who fills the other half of a place passes anyone."""
        places = self.competition.sign_up_places or ENTRIES_IN_A_COMPETITION
        halves, is_blocked, fitting = self._halves_taken(), False, []
        for each in self.waiting:
            # Only those typed in while they waited pass for nothing. If any name that is playing
            # did, the form would tell a stranger who is.
            people = each.sign_up.people.all()
            outside = sum(
                (person.entry_id, _key_of(person)) not in self._named for person in people
            )
            after = halves + self._halves(each.sign_up, outside)
            may_pass = not is_blocked or _whole(after) == _whole(halves)
            if after == halves or (_whole(after) <= places and may_pass):
                halves = after
                fitting.append(each.sign_up)
            else:
                is_blocked = True
        return fitting

    def _halves_taken(self) -> int:
        """A name that is playing, or holds a place already, takes no second one."""
        halves, placed = 2 * len(self._active), {name for _, name in self._named}
        for each in self.held:
            names = set(map(_key_of, each.sign_up.people.all()))
            halves += self._halves(each.sign_up, len(names - placed))
            placed |= names
        return halves

    def _halves(self, sign_up: SignUp, outside: int) -> int:
        """How much of a place it takes, in halves, if so many of its people have none yet."""
        if self.competition.entry_kind == Kind.PLAYER or not outside:
            return 2 * outside
        return 1 if is_single(sign_up) else 2


class ClubNames:
    """Finds the club's players whom a typed name may mean. Only organisers may see the answer."""

    def __init__(self, club: Club) -> None:
        names = list(club.players.values_list("name", flat=True))
        self.same, self._alike = NameIndex(names).get, Lookalikes()
        for name in names:
            self._alike.add(name)

    def like(self, name: str) -> list[str]:
        return list(dict.fromkeys(filter(None, [self.same(name), *self._alike.of(name)])))

    def doubts(self, sign_up: SignUp) -> dict[str, list[str]]:
        unsettled = (person.name for person in sign_up.people.all() if person.player_id is None)
        return {name: alike for name in unsettled if (alike := self.like(name))}

    def is_exact(self, sign_up: SignUp) -> bool:
        """Whether it has names in doubt, and a player has exactly each of them."""
        return bool(doubts := self.doubts(sign_up)) and all(map(self.same, doubts))


def is_single(sign_up: SignUp) -> bool:
    return sign_up.competition.entry_kind == Kind.PARTNERSHIP and len(sign_up.people.all()) == 1


def sign_up_with(club: str, competition: str, key: str) -> SignUp:
    """The key is enough, even in a private club."""
    rows = SignUp.objects.select_related("competition__club")
    rows = rows.filter(competition__club__slug=club, competition__club__hidden_at=None)
    return get_object_or_404(rows, competition__slug=competition, key=key)


def left_to_do(competition: Competition) -> Sequence[str]:
    """What waits for an organiser, in sentences. With nothing, it is one query."""
    may_need = Q(step=Step.HELD) | Q(asks_to_leave=True) | Q(news_at__gt=_news_since())
    if not competition.sign_ups.filter(may_need).exists():
        return []
    listed = SignUpList(competition)
    counts = {
        "With a place, and not yet in the draw": len(listed.held),
        "Asking to withdraw": sum(each.asks_to_leave for each in listed.all),
        "Not yet told of a change to their place": sum(each.to_tell for each in listed.all),
    }
    return [f"{what}: {counted(n, 'sign-up')}." for what, n in counts.items() if n]


def _key_of(person: SignUpPerson) -> str:
    return name_key(str(person.player or person))


def _news_since() -> datetime:
    return timezone.now() - _NEWS_LASTS


def _whole(halves: int) -> int:
    return (halves + 1) // 2
