"""The desk's "Needs attention" list. To add to it, put a function in `SOURCES`."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from django.db.models import F, Q
from django.urls import reverse
from django.utils.dateformat import format as formatted

from leagues.absences.queries import open_seats
from leagues.competitions.services.attendance import ticks
from leagues.knockouts.queries import withdrawals
from leagues.matches.cards import match_url
from leagues.matches.queries import ListedMatch, list_matches
from leagues.matches.unanswered import unanswered_results
from leagues.models import Match, Round, Stage
from leagues.nights.desk.buttons import Button, confirm_button
from leagues.nights.desk.state import Desk
from leagues.nights.desk.tables import result_text
from leagues.nights.queries import stale_draw
from leagues.nights.services.corrections import corrected_draw
from leagues.sign_ups.queries import left_to_do

_MOST_MISSING = 12
_MOST_UNANSWERED = 32


@dataclass(frozen=True)
class Item:
    title: str
    text: str
    buttons: Sequence[Button] = ()
    earlier: bool = False
    """It is left from an earlier night and holds nothing up, so it goes below tonight's tables."""


def attention_items(desk: Desk) -> list[Item]:
    return [item for source in SOURCES for item in source(desk)]


def _stale_draw(desk: Desk) -> Iterator[Item]:
    if stale := stale_draw(desk.tonight):
        groups = {"Here, but not in it": stale.came, "In it, but not here": stale.went}
        who = (f"{say}: {', '.join(map(str, group))}." for say, group in groups.items() if group)
        url = f"{desk.tonight.url('draw')}&redraw"
        redraw = Button(f"Redraw from round {stale.number}", url, "small")
        yield Item(f"The draw is out of date from round {stale.number}", " ".join(who), [redraw])


def _corrected_draw(desk: Desk) -> Iterator[Item]:
    if (corrected := corrected_draw(desk.stage)) is None:
        return
    url, round_ = desk.competition.url, corrected.round
    label = "Keep the seating" if round_ else "Keep the seeds"
    buttons = [Button(label, desk.tonight.url("keep-draw"), posts=("results", corrected.results))]
    if round_ is None:
        buttons.insert(0, Button("Reseed", url("bracket-seeds"), "small"))
    elif corrected.can_redraw:
        redraw = f"{url('draw')}?night={round_.night.date}&redraw"
        buttons.insert(0, Button(f"Draw round {round_.number} again", redraw, "small"))
    yield Item("Corrected after the draw", corrected.words, buttons)


def _held_hands(desk: Desk) -> Iterator[Item]:
    """Of any stage, with or without a match."""
    links = desk.competition.games.filter(game__held__gt=0).order_by("pk")
    for link in links.select_related("game", "table", "match__round"):
        review = [Button("Review them", reverse("game-review", args=[link.game_id]), "small")]
        if link.detached or link.match is None:
            advice = "They count for nothing unless you type the score in for a match."
            yield Item("Hands for a game that was set aside", f"{link.game}. {advice}", review)
            continue
        where = ", ".join(map(str, filter(None, [link.match.round or link.match, link.table])))
        why = "A phone sent hands that clash with the sheet, or came late."
        if link.game.finished:
            why = "A phone wants to change the result, which stands unless you agree."
        yield Item("Hands to settle", f"{where}, {link.game}. {why}", review)


def _disputes(desk: Desk) -> Iterator[Item]:
    """From any stage and any night."""
    disputed = Match.objects.filter(
        stage__competition=desk.competition, confirmation=Match.Confirmation.DISPUTED
    )
    for match in list_matches(disputed):
        correct = Button("Correct it", match_url(desk.competition, match, "manage-match"), "small")
        stand = replace(confirm_button(desk.tonight, [match], "Let it stand"), css="quiet small")
        text = f"{_when(desk, match)}. {result_text(desk, match)}."
        yield Item("Disputed", text, [correct, stand])


def _tie_for_the_last_place(desk: Desk) -> Iterator[Item]:
    if said := desk.undecided_tie:
        choose = Button("Choose who goes through", desk.competition.url("decide-cut"), "small")
        when = " If this was the last round, decide it." * desk.stage.handler.draws_rounds
        yield Item("A tie for the last place", said + when, [choose])


def _unanswered(desk: Desk) -> Iterator[Item]:
    """One item for all of them, so that the tables below it stay put as results come in."""
    matches = unanswered_results(desk.competition)
    latest = matches.order_by("-night__date", "-pk").values_list("pk", flat=True)
    shown = list_matches(Match.objects.filter(pk__in=list(latest[:_MOST_UNANSWERED])))
    if not shown:
        return
    results = "; ".join(f"{_when(desk, match)} ({match.score_text()})" for match in shown)
    then = "The losers can dispute a result until its round is closed and its night is over."
    if desk.stage.handler.is_bracket:
        then = "Nobody moves on until the losers, or you, confirm."
    elif desk.queues:
        then = "A table is free once the losers, or you, confirm."
    label = f"Confirm these {len(shown)}" if shown[1:] else "Confirm it"
    earlier = not desk.queues and all(match.night < desk.tonight.day for match in shown)
    button = confirm_button(desk.tonight, shown, label)
    yield Item("Not confirmed yet", f"{results}. {then}", [button], earlier)


def _open_seats(desk: Desk) -> Iterator[Item]:
    if seats := open_seats(desk.competition, desk.tonight.day):
        text = f"{', '.join(away.player.name for away in seats)}."
        if any(away.absence and away.absence.nobody_left for away in seats):
            text += " Nobody is left to ask by email."
        find = Button("Find a substitute", desk.tonight.url("absences"), "small")
        yield Item("Can’t make it", text, [find])


def _sign_ups(desk: Desk) -> Iterator[Item]:
    if sentences := left_to_do(desk.competition):
        see = Button("See to them", desk.competition.url("sign-ups"), "small")
        yield Item("Sign-ups", " ".join(sentences), [see])


def _no_shows(desk: Desk) -> Iterator[Item]:
    """Who is marked away and has no substitute, with the first match that waits for them."""
    tonight, competition = desk.tonight, desk.competition
    away = set(desk.queue.away)
    if not desk.queues:
        away = {entry for entry, here in ticks(competition, tonight.day).items() if not here}
        away -= set(tonight.substitutions.values_list("absent__roster_places__entry", flat=True))
    for match in desk.to_play:
        for entry in (entry for entry in match.entries if entry.id in away):
            away.remove(entry.id)
            buttons = [Button("Forfeit or postpone", match_url(competition, match, "manage-match"))]
            if desk.stage.handler.draws_partners:
                url = match_url(competition, match, "leave-table")
                buttons.insert(0, Button("Give up their seat", url, "small"))
            if desk.queues:
                url = f"{competition.url('withdraw', entry.number)}?then=manage"
                buttons.append(Button("Withdraw them", url))
            due = f"due {'at' if match.table else 'in'} {match.place.lower()}"
            yield Item("Not here", f"{entry.name}, {due}. Seat a substitute, or:", buttons)


def _left_in_mid_match(desk: Desk) -> Iterator[Item]:
    """Such a match keeps its games, and so its table, until the director ends it."""
    if not (desk.queues and desk.to_play):
        return
    gone = {stage.number: withdrawals(stage) for stage in desk.running}
    for match in desk.to_play:
        if left := [e.name for e in match.entries if e.number in gone.get(match.stage, ())]:
            url = partial(match_url, desk.competition, match)
            buttons = [
                Button("Forfeit", url("forfeit")),
                Button("Enter score", url("manage-match")),
            ]
            text = f"{', '.join(left)}, {match.place.lower()}. The match waits for its result."
            yield Item("Withdrawn in mid-match", text, buttons)


def _late_entries(desk: Desk) -> Iterator[Item]:
    """They have been entered, and nothing will call them to a table."""
    stage, url = desk.stage, desk.competition.url
    if stage.status != Stage.Status.RUNNING:
        return
    active = stage.places.filter(withdrawn_from=None)
    if stage.handler.is_bracket:
        late, title = active.filter(seed=None), "Not in the bracket"
        button = Button("Give them a seed", url("bracket-seeds"), "small")
    elif stage.handler.deals_pools() and active.exclude(pool="").exists():
        late, title = active.filter(pool=""), "In no pool"
        button = Button("Give them a pool", url("divisions"), "small")
    else:
        return
    if names := ", ".join(late.values_list("entry__name", flat=True)):
        yield Item(title, f"{names}.", [button])


def _left_open(desk: Desk) -> Iterator[Item]:
    """With a queue and nothing else to play, this is the next step instead."""
    if desk.left_open and (desk.queue.matches or not desk.queues):
        text = f"{', '.join(map(str, desk.left_open))}. The table cards let no new phone in."
        play_on = Button("Play on tonight", desk.competition.url("play-on"))
        yield Item("Left open on an earlier night", text, [play_on], earlier=True)


def _missing_results(desk: Desk) -> Iterator[Item]:
    """The latest that have no result, although their round is closed or their night is past."""
    tonight, before = desk.tonight, min(desk.tonight.day, desk.today)
    round_closed = Q(round__status=Round.Status.CLOSED, night=F("round__night"))
    missing = Match.objects.filter(
        round_closed | Q(night__date__lt=before),
        stage__in=tonight.stages,
        status__in=[Match.Status.READY, Match.Status.PLAYING],
    ).exclude(pk__in=[match.id for match in desk.queue.matches])
    latest = missing.order_by("-night__date", "-number", "-pk").values_list("pk", flat=True)
    shown = Match.objects.filter(pk__in=list(latest[:_MOST_MISSING]))
    for match in list_matches(shown, with_games=False):
        url = f"{desk.competition.url('slips')}?night={match.night}&round={match.round or ''}"
        button = Button("Type the slip", url)
        if desk.queues:
            button = Button("Enter score", match_url(desk.competition, match, "manage-match"))
        text = f"{_when(desk, match)}. {match.versus}."
        yield Item("No result", text, [button], earlier=match.night != tonight.day)


def _when(desk: Desk, match: ListedMatch) -> str:
    is_tonight = match.night == desk.tonight.day
    return match.title if is_tonight else f"{match.title}, {formatted(match.night, 'M j')}"


SOURCES: list[Callable[[Desk], Iterable[Item]]] = [
    _stale_draw,
    _corrected_draw,
    _held_hands,
    _disputes,
    _open_seats,
    _sign_ups,
    _no_shows,
    _left_in_mid_match,
    _late_entries,
    _tie_for_the_last_place,
    _unanswered,
    _left_open,
    _missing_results,
]
"""In the order shown. Each must take as many queries for a full hall as for one table."""
