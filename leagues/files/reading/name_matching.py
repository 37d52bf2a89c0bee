"""Who a file's names are: the club's players, the competition's entries, or someone new."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from leagues.core.lookalikes import Lookalikes
from leagues.core.names import in_name_order, name_key, tidy
from leagues.core.rosters import split_side, with_shared_surname
from leagues.files.reading.records import BadRow, Side, check_distinct, checked_name
from leagues.limits import ENTRIES_IN_A_COMPETITION, PLAYERS_IN_A_CLUB
from scoring.engine import Refusal
from scoring.engine.wording import listed, quoted

_STANDS_IN = re.compile(r"(.+) \((?:sub )?for (.+)\)", re.IGNORECASE)


@dataclass(eq=False)
class Entrant:
    """An entry. One that the file brings has an `id` below 0."""

    team: str
    players: tuple[str, ...]
    id: int
    number: int
    withdrawn: bool = False

    @property
    def is_new(self) -> bool:
        return self.id < 0

    def __str__(self) -> str:
        return self.team or " & ".join(self.players)


class Sitting(NamedTuple):
    """Who sat down, and whose seat it is: the same name, except for a substitute."""

    player: str
    regular: str


@dataclass(frozen=True, eq=False)
class MatchedSide:
    """A side: the entries that it plays for and, if the file says, who sat down."""

    entrants: tuple[Entrant, ...]
    sittings: tuple[Sitting, ...] = ()

    def __str__(self) -> str:
        return " & ".join(map(str, self.entrants))

    @cached_property
    def entries(self) -> tuple[int, ...]:
        """Their ids, in order."""
        return tuple(sorted(entrant.id for entrant in self.entrants))


class Doubt(NamedTuple):
    """Is this new name one of the others? `answer` is the one chosen, or empty for no."""

    name: str
    others: list[str]
    answer: str
    # Who the name is taken to be if nobody answers.
    otherwise: str


class Spellings:
    """The names of one kind that are in use, and the new ones that a file brings."""

    def __init__(self, known: Iterable[str], same: Mapping[str, str]) -> None:
        self._known = list(known)
        self._by_key = {name_key(name): name for name in self._known}
        self._exact = set(self._known)
        self._same = {name_key(name): tidy(other) for name, other in same.items() if tidy(other)}
        self._unknown: dict[str, str] = {}
        self._asked: dict[str, Doubt] = {}
        self.new: list[str] = []
        # Those who are named with the rest of an entry, each with the one who is not.
        self.stand_ins: list[Sitting] = []

    def has(self, name: str) -> bool:
        return name_key(self._meant(name)) in self._by_key

    def had(self, name: str) -> bool:
        """Whether it was in use before this file."""
        return self._by_key.get(name_key(self._meant(name))) in self._exact

    def __call__(self, written: str) -> str:
        """The spelling in use for this name. An unknown name is added to `new`."""
        if written in self._exact:
            return written
        self._unknown.setdefault(name_key(written), written)
        name = self._meant(written)
        if name_key(name) not in self._by_key:
            self._by_key[name_key(name)] = checked_name(name)
            self.new.append(name)
        return self._by_key[name_key(name)]

    def is_said_to_be(self, written: str, other: str) -> bool:
        """For a text that is right as it stands, and may yet mean another. It joins the doubts."""
        answer = other if name_key(self._meant(written)) == name_key(other) else ""
        self._asked[written] = Doubt(written, [other], answer, f"plain {written}")
        return bool(answer)

    def doubts(self) -> list[Doubt]:
        for name in self._known:
            self._unknown.pop(name_key(name), None)
        lookalikes, doubts = Lookalikes(), list(self._asked.values())
        for name in self._known if self._unknown else ():
            lookalikes.add(name)
        # Of two new names the fuller is kept, so the question is about the shorter.
        for name in sorted(self._unknown.values(), key=len, reverse=True):
            answer = self._same.get(name_key(name), "")
            regulars = [regular for player, regular in self.stand_ins if player == name]
            otherwise = f"a substitute for {listed(regulars)}" if regulars else "someone new"
            if others := list(filter(None, [*regulars, *lookalikes.of(name), answer])):
                doubts.append(Doubt(name, list(dict.fromkeys(others)), answer, otherwise))
            lookalikes.add(name)
        return in_name_order(doubts, lambda doubt: doubt.name)

    def _meant(self, name: str) -> str:
        seen: dict[str, str] = {}
        while (key := name_key(name)) in self._same and name not in self._exact:
            if key in seen:
                # Each is said to be the other.
                return max(sorted(seen.values()), key=len)
            name = seen[key] = self._same[key]
        return name


class NameMatcher:
    """Matches the sides in a file to players and entries, and collects the new ones."""

    def __init__(
        self, players: Iterable[str], entrants: Sequence[Entrant], same: Mapping[str, str]
    ) -> None:
        self.person = Spellings(players, same)
        self.team = Spellings((entrant.team for entrant in entrants if entrant.team), same)
        self.entrants: list[Entrant] = []
        # Whether each player is ranked, and not the side that they are in.
        self.ranks_players = False
        # With no schedule to keep, a player can have any number of partners.
        self.shares_players = False
        self._joins_players = True
        # The names that the file has in places where they can borrow no surname.
        self._as_written: set[str] = set()
        self._by_team: dict[str, Entrant] = {}
        self._by_players: dict[frozenset[str], Entrant] = {}
        self._plays_for: dict[str, Entrant] = {}
        self._sides: dict[tuple[str, tuple[str, ...]], MatchedSide] = {}
        for entrant in entrants:
            self._enter(entrant)
        self._entered = [set(map(name_key, entrant.players)) for entrant in entrants]

    def with_surname(self, names: Sequence[str]) -> list[str]:
        """Where there are both a Bob and a Bob Smith, it is the one who is entered, or is asked."""
        plain = with_shared_surname(names, self._is_someone)
        longer = with_shared_surname(names, lambda _: False)
        if plain == longer or not self._is_someone(longer[0]):
            return plain
        written, spelt = " & ".join(plain), " & ".join(longer)
        if len(entered := [one for one in (plain, longer) if self._is_entered(one)]) == 1:
            return entered[0]
        return longer if self.person.is_said_to_be(written, spelt) else plain

    def _is_entered(self, pair: Sequence[str]) -> bool:
        keys = set(map(name_key, pair[:1] if self.ranks_players else pair))
        return any(keys <= players for players in self._entered)

    def detect_joined_names(self, names: Iterable[str]) -> None:
        """Decide whether "Salt and Pepper" is two players, by what most of the names look like."""
        split = [split_side(name) for name in set(names) if name]
        joined = [len(parts) > 1 for parts in split]
        for parts in split:
            could_share = with_shared_surname(parts, lambda _: False) != parts
            self._as_written.update(map(name_key, parts[could_share:]))
        self._joins_players = 2 * sum(joined) >= len(joined)

    def players_in(self, name: str, *, spelt_out: bool = False) -> list[str]:
        """The players that a name joins. Empty if it is one player's or a team's."""
        parts = self._split(name, spelt_out)
        if len(parts) < 2 or self.team.has(name):
            return []
        return parts if self._joins_players or all(map(self.person.has, parts)) else []

    def player(self, written: str) -> str:
        name = self.person(written)
        if len(self.person.new) > PLAYERS_IN_A_CLUB:
            raise Refusal(f"A club holds {PLAYERS_IN_A_CLUB:,} players, and the file has more.")
        return name

    def side(self, side: Side) -> MatchedSide:
        written = side.name, side.players
        if written not in self._sides:
            self._sides[written] = self._match_side(side)
        return self._sides[written]

    def entrant(self, team: str, players: Sequence[str]) -> Entrant:
        """The entry with this name or, failing that, these players. It is new if there is none."""
        check_distinct(players)
        team = team and self.team(team)
        found = self._by_team.get(name_key(team)) or self._by_players.get(frozenset(players))
        if found and (not team or not found.team or name_key(found.team) == name_key(team)):
            return found
        teams = {self._plays_for.get(player) for player in players}
        if not team and len(teams) == 1 and (only := teams.pop()) and only.team:
            return only
        for player in () if self.shares_players else players:
            if other := self._plays_for.get(player):
                raise BadRow(
                    f"{player} already plays for {other}. Write a substitute as "
                    "“Substitute (for Regular)”."
                )
        if len(self.entrants) >= ENTRIES_IN_A_COMPETITION:
            raise Refusal(
                f"A competition holds {ENTRIES_IN_A_COMPETITION:,} players, pairs or teams, and "
                "this file would make more. Where partners change, rank the players instead."
            )
        number = self.entrants[-1].number + 1 if self.entrants else 1
        return self._enter(Entrant(team, tuple(players), -number, number))

    def _split(self, text: str, spelt_out: bool) -> list[str]:
        parts = split_side(text, self.person.has)
        return parts if spelt_out else self.with_surname(parts)

    def _is_someone(self, name: str) -> bool:
        """The same for every row, whichever of them have been matched so far."""
        return self.person.had(name) or name_key(name) in self._as_written

    def _enter(self, entrant: Entrant) -> Entrant:
        self.entrants.append(entrant)
        if entrant.team:
            self._by_team[name_key(entrant.team)] = entrant
        if entrant.players:
            self._by_players.setdefault(frozenset(entrant.players), entrant)
        if not entrant.withdrawn:
            self._plays_for.update(dict.fromkeys(entrant.players, entrant))
        return entrant

    def _match_side(self, side: Side) -> MatchedSide:
        cells, is_known, spelt_out = side.players, self.person.has, side.spelt_out
        sittings = self._sittings(self._split(cells[0], spelt_out) if len(cells) == 1 else cells)
        if self.ranks_players:
            sittings = sittings or self._sittings(self._split(side.name, spelt_out))
            return MatchedSide(tuple(self.entrant("", [s.regular]) for s in sittings), sittings)
        if not side.name:
            return self._pair_or_team(sittings)
        if sittings:
            parts = self._split(side.name, spelt_out)
            named = len(parts) < 2 or self.team.has(side.name) or not any(map(is_known, parts))
            players = [] if named else parts
        else:
            players = self.players_in(side.name, spelt_out=spelt_out)
        if not players:
            return MatchedSide((self.entrant(side.name, [s.regular for s in sittings]),), sittings)
        joined = self._pair_or_team(self._sittings(players))
        return MatchedSide(joined.entrants, sittings or joined.sittings)

    def _pair_or_team(self, sittings: tuple[Sitting, ...]) -> MatchedSide:
        players = [sitting.regular for sitting in sittings]
        if len(players) == 1 and players[0] not in self._plays_for:
            raise BadRow(f"{quoted(players[0])} has no partner.")
        if guess := self._stand_in(players):
            self.person.stand_ins += [guess] * (guess not in self.person.stand_ins)
            players[players.index(guess.player)] = guess.regular
        seated = (Sitting(s.player, regular) for s, regular in zip(sittings, players, strict=True))
        return MatchedSide((self.entrant("", players),), tuple(seated))

    def _stand_in(self, players: Sequence[str]) -> Sitting | None:
        """If all but one play for one entry, that one is its last player or their substitute."""
        strangers = [player for player in players if player not in self._plays_for]
        entrants = {self._plays_for[player] for player in players if player not in strangers}
        absent = [player for each in entrants for player in each.players if player not in players]
        if self.shares_players or frozenset(players) in self._by_players:
            return None
        one_of_each = len(strangers) == len(entrants) == len(absent) == 1
        return Sitting(strangers[0], absent[0]) if one_of_each else None

    def _sittings(self, names: Iterable[str]) -> tuple[Sitting, ...]:
        return tuple(map(self._sitting, names))

    def _sitting(self, text: str) -> Sitting:
        substitute = None if self.person.has(text) else _STANDS_IN.fullmatch(text[:210])
        player, regular = substitute.groups() if substitute else (text, text)
        return Sitting(self.player(player), self.player(regular))
