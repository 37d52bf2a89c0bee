"""What a stage already has: its results, and the matches that still wait for one."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from django.db.models import QuerySet

from leagues.files.services.rows import SideKey
from leagues.formats.deciding import GameResult, fold, game_result
from leagues.matches.services.matches import begun_games
from leagues.models import Match, MatchGame, MatchSide, Stage

State = MatchSide.State

# Who met, and for each side its points or why it has none.
Opponents = frozenset[SideKey]
Score = frozenset[tuple[SideKey, int | str]]


@dataclass(eq=False)
class Fixture:
    """A match that is not over. `games` are the finished ones, and `busy` is for one under way."""

    match: Match
    sides: list[SideKey]
    games: list[GameResult]
    busy: bool


class Played:
    """The stage's results. Each can be claimed once, by the row that repeats it."""

    def __init__(self, stage: Stage) -> None:
        self._nights: defaultdict[Score, Counter[date]] = defaultdict(Counter)
        self._unclaimed: Counter[tuple[Opponents, date]] = Counter()
        sides = _sides(MatchSide.objects.filter(match__stage=stage))
        links = MatchGame.objects.filter(match__stage=stage, counted=True)
        for match, night, totals in links.values_list("match", "date", "game__totals"):
            keys = [key for key, _ in sides[match]]
            self._add(zip(keys, fold(totals, len(keys)), strict=True), night)
        finished = stage.matches.filter(status=Match.Status.FINISHED)
        for match, night in finished.values_list("pk", "night__date"):
            if any(state != State.PRESENT for _, state in sides[match]):
                self._add((side for side in sides[match] if side[0]), night)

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


def fixtures_of(stage: Stage) -> dict[Opponents, list[Fixture]]:
    """The matches that can take a result, earliest first."""
    waiting = (Match.Status.READY, Match.Status.PLAYING)
    sides = _sides(MatchSide.objects.filter(match__stage=stage, match__status__in=waiting))
    matches = stage.matches.filter(status__in=waiting).select_related("round", "night")
    fixtures = {m.pk: Fixture(m, [key for key, _ in sides[m.pk]], [], False) for m in matches}
    links = begun_games().filter(match__in=matches)
    columns = ("match", "game__finished", "game__totals", "game__winners")
    for match, finished, totals, winners in links.values_list(*columns):
        fixture = fixtures[match]
        fixture.busy |= not finished
        if finished:
            fixture.games.append(game_result(totals, winners, len(fixture.sides)))
    by_opponents = defaultdict(list)
    for fixture in fixtures.values():
        by_opponents[frozenset(fixture.sides)].append(fixture)
    return by_opponents


def _sides(sides: QuerySet[MatchSide]) -> dict[int, list[tuple[SideKey, str]]]:
    """Each match's sides in order, with their states."""
    entries: dict[tuple[int, int, str], list[int]] = defaultdict(list)
    for match, position, state, entry in sides.values_list("match", "position", "state", "entries"):
        entries[match, position, state] += [entry] if entry else []
    found = defaultdict(list)
    for (match, _, state), ids in sorted(entries.items()):
        found[match].append((tuple(sorted(ids)), state))
    return found
