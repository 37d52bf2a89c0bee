"""The desk's lists of matches: those at the tables, the queue, and the results so far."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from zoneinfo import ZoneInfo

from django.utils import timezone
from django.utils.dateformat import format as formatted

from leagues.core.day import time_is_up_at, time_limit_of
from leagues.formats.deciding import Decide
from leagues.matches.cards import FINISHED, MatchCard, card, match_url, state
from leagues.matches.queries import ListedGame, ListedMatch
from leagues.matches.seen import seen_text
from leagues.models import Match
from leagues.nights.desk.buttons import Button, confirm_button
from leagues.nights.desk.state import Desk
from leagues.nights.services.leaving import why_it_stands
from leagues.planning.queries import clock_time


@dataclass(frozen=True)
class TableCard:
    card: MatchCard
    note: str = ""
    buttons: list[Button] = field(default_factory=list)


@dataclass(frozen=True)
class MatchLine:
    """A match in a long list."""

    match: ListedMatch
    text: str
    note: str
    button: Button


def table_cards(desk: Desk) -> list[TableCard]:
    """In the order of their tables. In open play, finished games come last."""
    if desk.queues:
        matches = [match for match in desk.queued if match.id in desk.queue.called_at]
    else:
        matches = [match for match in desk.matches if not match.is_bye]
    matches.sort(key=lambda m: (m.finished and not desk.stage.handler.has_draw, m.tables))
    return [TableCard(_card(desk, m), _note(desk, m), list(_buttons(desk, m))) for m in matches]


def free_tables(desk: Desk) -> list[int]:
    taken = {table for match in desk.queued for table in match.tables} | desk.queue.out_of_use
    return [table for table in range(1, (desk.queue.tables or 0) + 1) if table not in taken]


def waiting_lines(desk: Desk) -> list[MatchLine]:
    """Those that need only a table come first."""
    queue, waits = desk.queue, desk.forecast.waits if desk.forecast else {}

    def line(match: ListedMatch) -> tuple[bool, MatchLine]:
        held, pin = queue.held_up_by(match), queue.pinned_table(match)
        pins = [f"waits for table {pin}"] if pin else []
        wait = [f"in about {waits[match.id]} min"] if match.id in waits else []
        note = " · ".join([match_name(desk, match), *(held or pins), *wait])
        return bool(held), MatchLine(match, match.versus, note, _page_link(desk, match, "Open"))

    lines = [line(match) for match in desk.queued if match.id not in queue.called_at]
    return [line for _, line in sorted(lines, key=lambda each: each[0])]


def later_lines(desk: Desk) -> list[MatchLine]:
    def line(match: ListedMatch) -> MatchLine:
        note = f"{match_name(desk, match)} · {formatted(match.night, 'D, M j')}"
        return MatchLine(match, match.versus, note, _page_link(desk, match, "Open"))

    return [line(match) for match in desk.not_called if match.night > desk.today]


def result_lines(desk: Desk) -> list[MatchLine]:
    """With a queue, a match leaves the tables when it is over. The latest come first."""

    def line(match: ListedMatch) -> MatchLine:
        note = " · ".join([match_name(desk, match), *filter(None, [_answer(desk, match)])])
        return MatchLine(match, result_text(desk, match), note, _page_link(desk, match, "Correct"))

    over = (m for m in reversed(desk.matches) if desk.queues and m.finished and not m.is_bye)
    return [line(match) for match in over if match.id not in desk.queue.called_at]


def departures(desk: Desk) -> Iterator[tuple[str, Button]]:
    """Those of the round shown that can still be taken back."""
    round_ = desk.tonight.round
    for each in round_.departures.all() if round_ and desk.stage.handler.draws_partners else ():
        if not why_it_stands(each):
            then = f"{each.replacement} took the seat" if each.replacement else "the others sit out"
            url = desk.tonight.url("take-back-leaving", round=each.round.number)
            posts = ("entry", each.leaver.number)
            button = Button("Take it back", url, posts=posts, about=each.leaver.name)
            yield f"{each.leaver} left, and {then}.", button


def sitting_out(desk: Desk) -> list[str]:
    byes = (match for match in desk.round_matches if match.is_bye)
    return [entry.name for match in byes for entry in match.entries]


def match_name(desk: Desk, match: ListedMatch) -> str:
    """As in "Semi-finals, match 5". A numbered round of another stage names that too."""
    is_plain = match.stage == desk.stage.number or match.round_title
    stage = "" if is_plain else desk.stages[match.stage].name
    round_name = f"{stage} {match.round_name.lower()}" if stage else match.round_name
    return f"{round_name}, match {match.number}" if match.round else f"Match {match.number}"


def result_text(desk: Desk, match: ListedMatch) -> str:
    """As in "Ann & Cal ✓ 11, Bea & Dov 7"."""
    sides = card(desk.competition, match, every_score=True).sides
    words = ([s.name, "✓" * s.won, s.absence, " · ".join(s.scores)] for s in sides)
    return ", ".join(" ".join(filter(None, side)) for side in words)


def _page_link(desk: Desk, match: ListedMatch, label: str) -> Button:
    url = match_url(desk.competition, match, "manage-match")
    return Button(label, url, about=match_name(desk, match))


def _card(desk: Desk, match: ListedMatch) -> MatchCard:
    round_ = desk.tonight.round
    in_the_round = desk.queues or match.round == (round_ and round_.number)
    shown = replace(
        card(desk.competition, match, live=True, every_score=True),
        caption=match.place if in_the_round else match.title,
        url=match_url(desk.competition, match, "manage-match"),
        badge=_progress(match, desk.stage.rule_set.hands) if match.playing else state(match),
        sheets=[],
    )
    if match.night != desk.tonight.day and not desk.queues:
        return replace(shown, badge=f"Moved to {formatted(match.night, 'M j')}", tone="warning")
    if match.status == Match.Status.READY and (called := desk.queue.called_at.get(match.id)):
        local = called.astimezone(ZoneInfo(desk.competition.club.time_zone))
        return replace(shown, badge=f"Called {formatted(local, 'g:i a')}")
    if match.disputed or not (answer := _answer(desk, match)):
        return shown
    badge = answer if shown.badge == FINISHED else f"{shown.badge} · {answer}"
    return replace(shown, badge=badge, tone="" if match.confirmation else "warning")


def _answer(desk: Desk, match: ListedMatch) -> str:
    """What the losers said, where they are asked."""
    if not (match.finished and match.is_contested and desk.stages[match.stage].asks_confirmation):
        return ""
    return Match.Confirmation(match.confirmation).label if match.confirmation else "To confirm"


def _note(desk: Desk, match: ListedMatch) -> str:
    if not desk.queues:
        return ""
    notes = [match_name(desk, match)]
    if (games := match.own_games or desk.stages[match.stage].games) > 1:
        is_best_of = (match.own_decided_by or match.stage_decided_by) == Decide.BEST_OF
        is_one_table = match.tables_per_match == 1
        notes.append(f"best of {games}" if is_best_of and is_one_table else f"{games} games")
    limit, called = time_limit_of(desk.stages[match.stage]), desk.queue.called_at.get(match.id)
    if limit and called and not match.finished:
        ends = time_is_up_at(called, desk.start, limit * games)
        local = clock_time(ends.astimezone(ZoneInfo(desk.competition.club.time_zone)))
        notes.append(f"time {'was up' if ends <= timezone.now() else 'is up'} at {local}")
    return " · ".join(notes)


def _buttons(desk: Desk, match: ListedMatch) -> Iterator[Button]:
    tonight, about = desk.tonight, match.place
    if _answer(desk, match) and not match.confirmation:
        yield replace(confirm_button(tonight, [match], "Confirm"), about=about)
    if desk.queues:
        label = "Correct" if match.finished else "Enter score"
        yield Button(label, match_url(desk.competition, match, "manage-match"), about=about)
    if desk.queues and match.status == Match.Status.READY:
        yield Button("Forfeit", match_url(desk.competition, match, "forfeit"), about=about)
    if not desk.stage.handler.has_draw and match.status == Match.Status.READY:
        url = tonight.url("cancel-open-game", seen=seen_text(match))
        yield Button("Cancel this game", url, posts=("match", match.number))


def _progress(match: ListedMatch, hands: int | None) -> str:
    """`hands` is the length of a game, where they are counted."""

    def of(game: ListedGame) -> str:
        number = game.hands_played + 1
        hand = f"{number} of {hands}" if hands and number <= hands else number
        return f"Game {game.number}, hand {hand}" if game.number > 1 else f"Hand {hand}"

    return " · ".join(of(game) for game in match.games if not game.finished) or "Between games"
