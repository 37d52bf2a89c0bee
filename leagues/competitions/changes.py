"""Puts into words what an action did to a schedule, from the schedule before and after."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import date

from django.utils.dateformat import format as formatted

from leagues.core.agreeing import check_agreed
from leagues.core.log import log
from leagues.matches.queries import ListedMatch, list_matches
from leagues.models import Stage
from scoring.actors import Actor

_reporting = ContextVar("reporting", default=False)

# What can happen to a match, said of one and of several.
_PHRASES = {
    "added": ("is added", "are added"),
    "dropped": ("is taken off", "are taken off"),
    "given up": ("becomes a walkover", "become walkovers"),
    "restored": ("is no longer a walkover", "are no longer walkovers"),
    "taken over": ("passes to the newcomers", "pass to the newcomers"),
}


@contextmanager
def reporting_changes(stage: Stage, by: Actor) -> Iterator[None]:
    """Around an action, inside `competition_write`: has its effects agreed, and logs them.

    Where one action calls another, the outer one reports for both.
    """
    if _reporting.get() or not stage.handler.has_schedule or not (before := _matches(stage)):
        yield
        return
    token = _reporting.set(True)
    try:
        yield
    finally:
        _reporting.reset(token)
    if words := describe(before, _matches(stage)):
        check_agreed(words)
        log(stage.competition, by, words)


def describe(before: list[ListedMatch], after: list[ListedMatch]) -> str:
    """It names nobody, so that the log needs no mending when someone is renamed or erased."""
    counts, moved_from = Counter[str](), []
    for old, new in _paired(before, after):
        if old is None or new is None:
            counts["added" if new else "dropped"] += 1
            continue
        if (old.night, old.round) != (new.night, new.round):
            moved_from.append(old.night)
        if _who(old) != _who(new):
            counts["taken over"] += 1
        elif old.has_withdrawal != new.has_withdrawal:
            counts["given up" if new.has_withdrawal else "restored"] += 1
    sentences = [
        f"{_matches_word(counts[what])} {phrases[counts[what] > 1]}."
        for what, phrases in _PHRASES.items()
        if counts[what]
    ]
    if moved := len(moved_from):
        nights = len(set(moved_from))
        on = f"on {nights} night{'s' * (nights > 1)}"
        sentences.append(f"{_matches_word(moved)} {on} move{'s' * (moved == 1)}.")
    if after and (ended := before[-1].night) != (ends := after[-1].night):
        sentences.append(f"The season ends on {_day(ends, ended)}, not {_day(ended, ends)}.")
    return " ".join(sentences)


def _matches(stage: Stage) -> list[ListedMatch]:
    """In the order of play, without byes."""
    return [m for m in list_matches(stage.matches.all(), with_games=False) if not m.is_bye]


def _paired(
    before: list[ListedMatch], after: list[ListedMatch]
) -> Iterator[tuple[ListedMatch | None, ListedMatch | None]]:
    """Each match with what it became. One that was drawn again is known by its sides."""
    kept = {match.id: match for match in before}
    redrawn = defaultdict(list)
    for new in after:
        if new.id in kept:
            yield kept.pop(new.id), new
        else:
            redrawn[_who(new)].append(new)
    for old in kept.values():
        same = redrawn[_who(old)]
        yield old, same.pop(0) if same else None
    yield from ((None, new) for own in redrawn.values() for new in own)


def _who(match: ListedMatch) -> frozenset[int]:
    return frozenset(match.entry_ids)


def _matches_word(count: int) -> str:
    return "1 match" if count == 1 else f"{count:,} matches"


def _day(day: date, beside: date) -> str:
    return formatted(day, "F j" if day.year == beside.year else "F j, Y")
