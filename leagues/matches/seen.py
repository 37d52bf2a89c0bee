"""What a person saw of a match, so that an action on one that has since changed is refused.

A page or an API answer carries `seen_text(match)`, and the action sends it back. An action that
sends nothing is not checked. Call the checks while holding the competition's lock.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from pydantic import TypeAdapter, ValidationError

from leagues.core.refusals import MatchChanged
from leagues.matches.queries import ListedMatch, State, listed_match
from leagues.models import Entry, Match
from leagues.ranking.wording import scoreline

_MOST_CHARACTERS = 10_000


class SeenSide(NamedTuple):
    entry_ids: tuple[int, ...]
    state: str


class SeenGame(NamedTuple):
    board: int
    number: int
    points: tuple[int, ...]
    winners: tuple[int, ...]


class Seen(NamedTuple):
    sides: tuple[SeenSide, ...]
    finished_games: tuple[SeenGame, ...]
    playing: bool
    disputed: bool

    @property
    def entry_ids(self) -> list[tuple[int, ...]]:
        return [side.entry_ids for side in self.sides]

    def of_game(self, board: int | None, number: int | None) -> "Seen":
        """Only what a score for that game would replace. None stands for any."""
        games = (g for g in self.finished_games if board in {None, g.board})
        return Seen(self.sides, tuple(g for g in games if number in {None, g.number}), False, False)


_JSON = TypeAdapter(Seen)


def seen_text(match: ListedMatch | Match) -> str:
    """For many matches, pass the results of one `list_matches`, which cost no further query."""
    return _JSON.dump_json(_seen_of(match)).decode()


def check_match(match: Match, seen: str) -> None:
    """For an action on the whole match."""
    if seen:
        then, now = _read(seen), _seen_of(match)
        # A dispute that has been settled since leaves nothing that the person has not seen.
        _compare(match, then._replace(disputed=then.disputed and now.disputed), now)


def check_sides(match: Match, seen: str) -> None:
    """For an action that replaces no result."""
    if seen:
        then, now = _read(seen), _seen_of(match)
        if then.entry_ids != now.entry_ids:
            _compare(match, then, now)


def check_game(
    match: Match, seen: str, totals: Sequence[int], *, board: int | None, number: int | None
) -> None:
    """For typed totals. Hands still being played, and the match's other games, may have moved."""
    if seen:
        then, now = _read(seen).of_game(board, number), _seen_of(match).of_game(board, number)
        typed = f"score, {scoreline(totals)}," if totals else "result"
        _compare(match, then, now, f"Your {typed} was not saved.")


def _seen_of(match: ListedMatch | Match) -> Seen:
    if isinstance(match, Match):
        match = listed_match(match)
    finished = (game for game in match.games if game.finished)
    return Seen(
        tuple(SeenSide(side.entry_ids, side.state) for side in match.sides),
        tuple(sorted(SeenGame(g.board, g.number, g.score, g.winners) for g in finished)),
        playing=match.playing,
        disputed=match.disputed,
    )


def _read(text: str) -> Seen:
    with suppress(ValidationError):
        seen = _JSON.validate_json(text[:_MOST_CHARACTERS])
        sizes = {0, len(seen.sides)}
        if all(seen.sides and len(game.points) in sizes for game in seen.finished_games):
            return seen
    unreadable = "Nothing was saved: what you saw of the match could not be read. Load it again."
    raise MatchChanged(unreadable, other_sides=True)


def _compare(match: Match, then: Seen, now: Seen, outcome: str = "Nothing was saved.") -> None:
    if then == now:
        return
    entries = Entry.objects.filter(competition=match.stage.competition_id)
    names = dict(entries.values_list("pk", "name"))
    raise MatchChanged(
        f"{outcome} The match changed while you had it open. "
        f"You saw {_in_words(then, names)}. It is now {_in_words(now, names)}.",
        other_sides=then.entry_ids != now.entry_ids,
    )


def _in_words(seen: Seen, names: dict[int, str]) -> str:
    """As in "Ann v Bea: 15–16, won by Ann"."""
    sides = [
        " & ".join(names.get(entry, "someone since removed") for entry in side.entry_ids)
        or "nobody"
        for side in seen.sides
    ]
    verbs: dict[str, str] = {State.FORFEIT: "forfeited", State.WITHDRAWN: "withdrew"}
    facts = [
        f"{name} {verbs[side.state]}"
        for name, side in zip(sides, seen.sides, strict=True)
        if side.state in verbs
    ]
    for game in seen.finished_games:
        winners = [name for at, name in enumerate(sides) if at in game.winners]
        ending = f"won by {winners[0]}" if len(winners) == 1 else "drawn"
        facts.append(f"{scoreline(game.points)}, {ending}")
    facts += ["being played"] * seen.playing + ["disputed"] * seen.disputed
    return f"{' v '.join(sides)}: {'; '.join(facts) or 'no result'}"
