"""Puts into words what an action did to a schedule, from the schedule before and after."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import date

from django.utils.dateformat import format as formatted

from leagues.competitions.halves import keeping_first_half
from leagues.core.agreeing import check_agreed
from leagues.core.log import log
from leagues.formats.packing import Pair, pair_of
from leagues.formats.scheduler import SeasonRound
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
def reporting_changes(stage: Stage, by: Actor, words: str | None = None) -> Iterator[None]:
    """Around an action, inside `competition_write`: has its effects agreed, and logs them.

    Where one action calls another, the outer one reports for both. One that has worked out its
    effects beforehand gives their `words`.
    """
    if _reporting.get() or not stage.handler.has_schedule:
        yield
        return
    before = _matches(stage) if words is None else []
    token = _reporting.set(True)
    try:
        with keeping_first_half(stage, by):
            yield
    finally:
        _reporting.reset(token)
    if words := describe(before, _matches(stage)) if before else words:
        check_agreed(words)
        log(stage.competition, by, words)


def describe_fit(
    before: Sequence[SeasonRound],
    after: Sequence[SeasonRound],
    imported: Collection[object],
    moved: int,
) -> str:
    """What fitting does to the matches that are not `imported`. `moved` results change round."""

    def to_play(rounds: Sequence[SeasonRound]) -> Counter[tuple[Pair, date]]:
        return Counter(
            (pair_of(f), f.day or turn.day)
            for turn in rounds
            for f in turn.fixtures
            if not (f.settled or f.is_bye or f.id in imported)
        )

    was, now = to_play(before), to_play(after)
    gone, come = (Counter(pair for pair, _ in own.elements()) for own in (was - now, now - was))
    first = min((day for _, day in now - was), default=date.max)
    counts = {
        (
            "goes into the round of the night it was played",
            "go into the rounds of the nights they were played",
        ): moved,
        ("to come moves to another night", "to come move to other nights"): (gone & come).total(),
        (f"is drawn, for {_day(first, first)}", f"are drawn, from {_day(first, first)} on"): (
            come - gone
        ).total(),
        _PHRASES["dropped"]: (gone - come).total(),
    }
    sentences = [f"{_matches_word(n)} {phrases[n > 1]}." for phrases, n in counts.items() if n]
    ended, ends = (max((turn.day for turn in own), default=None) for own in (before, after))
    if sentences and ends and ends != ended:
        instead = f", not {_day(ended, ends)}" if ended else ""
        sentences.append(f"The season ends on {_day(ends, ended or first)}{instead}.")
    return " ".join(sentences)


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
