"""What a stage already has: its results, and the matches that still wait for one."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import date

from leagues.files.services.rows import SideKey
from leagues.matches.queries import ListedMatch
from leagues.matches.services.matches import UNDER_WAY
from leagues.models import MatchSide

State = MatchSide.State

# Who met, and for each side its points or why it has none.
Opponents = frozenset[SideKey]
Score = frozenset[tuple[SideKey, int | str]]


class Played:
    """The stage's results. Each can be claimed once, by the row that repeats it."""

    def __init__(self, matches: Iterable[ListedMatch]) -> None:
        self._nights: defaultdict[Score, Counter[date]] = defaultdict(Counter)
        self._unclaimed: Counter[tuple[Opponents, date]] = Counter()
        for match in matches:
            keys, states = side_keys(match), [side.state for side in match.sides]
            for game in match.games:
                if game.counted:
                    self._add(zip(keys, game.points, strict=True), game.date)
            if match.finished and set(states) != {State.PRESENT}:
                self._add((side for side in zip(keys, states, strict=True) if side[0]), match.night)

    def claim(self, score: Score, night: date | None) -> bool:
        """Take a result with this score, from this night or with None from any."""
        nights = self._nights.get(score)
        if nights and night is None:
            night = next(iter(+nights), None)
        if not nights or night is None or nights[night] < 1:
            return False
        nights[night] -= 1
        self._unclaimed[frozenset(key for key, _ in score), night] -= 1
        return True

    def has_another(self, opponents: Opponents, night: date) -> bool:
        """Whether these sides have a result that night which no row of the file repeats."""
        return self._unclaimed[opponents, night] > 0

    def _add(self, sides: Iterable[tuple[SideKey, int | str]], night: date) -> None:
        score = frozenset(sides)
        self._nights[score][night] += 1
        self._unclaimed[frozenset(key for key, _ in score), night] += 1


def fixtures_of(matches: Iterable[ListedMatch]) -> dict[Opponents, list[ListedMatch]]:
    """The matches that can take a result, earliest first."""
    fixtures = defaultdict(list)
    for match in sorted(matches, key=lambda match: match.number):
        if match.status in UNDER_WAY:
            fixtures[frozenset(side_keys(match))].append(match)
    return fixtures


def side_keys(match: ListedMatch) -> list[SideKey]:
    return [tuple(sorted(side.entry_ids)) for side in match.sides]


def is_on_a_pad(match: ListedMatch) -> bool:
    return any(game.last_line and not game.finished for game in match.games)
