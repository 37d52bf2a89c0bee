"""The desk's one next step: the first function in `STEPS` that gives one."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from django.template.defaultfilters import pluralize

from leagues.core.tonight import long_day
from leagues.matches.cards import match_url
from leagues.matches.table_queue import needs_table_count
from leagues.models import Competition, Match, Round, Stage
from leagues.nights.desk.buttons import Button, round_button
from leagues.nights.desk.state import Desk
from leagues.nights.services.clock import EXTRA_MINUTES
from leagues.nights.services.draws import can_draw
from leagues.nights.services.options import options_of
from leagues.planning.queries import is_tournament

# A step has at most one main button.
MAIN, OTHER = "", "quiet"


@dataclass(frozen=True)
class Step:
    title: str
    text: str
    buttons: Sequence[Button] = ()
    badge: str = ""
    clock: Sequence[Button] = ()


def next_step(desk: Desk) -> Step:
    return next(filter(None, (step(desk) for step in STEPS)), None) or _nothing_scheduled(desk)


def _enter_names(desk: Desk) -> Step | None:
    if desk.stage.status != Stage.Status.PLANNED or desk.tonight.arrivals:
        return None
    text = "Nobody is entered yet. Type or paste the names under Who is here."
    buttons = list(_blind_draw(desk))
    if is_tournament(desk.competition):
        buttons.insert(0, Button("Plan the day", desk.competition.url("plan-day"), OTHER))
    return Step("Who is playing?", text, buttons)


def _plan_the_day(desk: Desk) -> Step | None:
    competition, stage = desk.competition, desk.stage
    if (
        stage.status != Stage.Status.PLANNED
        or competition.table_count
        or not is_tournament(competition)
    ):
        return None
    text = (
        "Say when the day is and how many tables you have, and choose a plan that fits. "
        "Or give only the tables, and set the format yourself."
    )
    buttons = [
        Button("Plan the day", competition.url("plan-day"), MAIN),
        Button("Say how many tables", competition.url("table-count"), OTHER),
    ]
    if stage.handler.is_bracket:
        buttons.append(
            Button("Seed and start the bracket", competition.url("manage-bracket"), OTHER)
        )
    return Step("Before the first deal", text, [*buttons, *_blind_draw(desk)])


def _get_ready(desk: Desk) -> Step | None:
    handler = desk.stage.handler
    if desk.stage.status != Stage.Status.PLANNED:
        return None
    if handler.is_bracket:
        label, route = "Seed and start the bracket", "manage-bracket"
    elif handler.deals_pools():
        label, route = "Deal the pools", "deal-pools"
    elif handler.has_schedule:
        label, route = "Make the schedule", "manage-schedule"
    else:
        return None
    text = "Tick people in as they arrive." if route != "manage-schedule" else "Enter everyone."
    buttons = [Button(label, desk.competition.url(route), MAIN), *_blind_draw(desk)]
    return Step("Before the first deal", f"{text} Then {label.lower()}.", buttons)


def _resume(desk: Desk) -> Step | None:
    if not (desk.queues and desk.competition.tables_paused and desk.running):
        return None
    resume = Button("Resume", desk.competition.url("pause-tables"), MAIN, ("paused", "no"))
    return Step("Paused", "Matches at the tables play on, and no new one is called.", [resume])


def _run_round(desk: Desk) -> Step | None:
    tonight, round_ = desk.tonight, desk.tonight.round
    if round_ is None:
        return None
    tables = [match for match in desk.round_matches if not match.is_bye]
    left = sum(match.night == tonight.day and not match.finished for match in tables)
    unopened = round_.status == Round.Status.SCHEDULED
    if unopened and left:
        text = "The tables’ cards start scoring when you open the round."
    elif left:
        noun = pluralize(len(tables), "match,matches" if desk.queues else "table,tables")
        text = f"{left} of {len(tables)} {noun} still to finish."
    elif can_draw(desk.stage) and _all_drawn(desk) and not tonight.following:
        text = "Every table has finished, and that was the last round planned."
    else:
        text = "Every table has finished."
    buttons = list(_round_buttons(desk, round_, bool(left)))
    if not left:
        buttons = _with_what_follows(desk, buttons)
    badge = "Finished" if unopened and not left else round_.get_status_display()
    is_timed = round_.status == Round.Status.OPEN and left
    return Step(str(round_), text, buttons, badge, list(_clock(desk, round_)) if is_timed else ())


def _run_queue(desk: Desk) -> Step | None:
    if not desk.queue.matches:
        return None
    seated = len(desk.queue.called_at)
    text = f"{seated} {pluralize(seated, 'match is,matches are')} at the tables"
    if waiting := len(desk.queue.matches) - seated:
        text += f", and {waiting} {pluralize(waiting, 'is,are')} waiting"
    slips = Button("Type slips", desk.tonight.url("slips"), OTHER)
    title = " and ".join(stage.name for stage in desk.running)
    return Step(title, f"{text}. Each result frees its table.", [slips], "Playing")


def _another_night(desk: Desk) -> Step | None:
    """With a queue, when nothing that is left can be called tonight."""
    if not desk.not_called:
        return None
    first, url = desk.not_called[0], desk.competition.url
    title = f"{first.round_name or 'Next'}: {long_day(first.night)}"
    if first.night > desk.today:
        text = "Nothing more is to be played tonight. Matches get their tables on their own night."
        move = Button("Change the dates", url("manage-schedule"), OTHER)
        return Step(title, text, [*_finish_night(desk), move])
    if first.postponed and first.night < desk.today and not desk.left_open:
        move = Button("Give it another date", match_url(desk.competition, first, "postpone"), MAIN)
        return Step(title, f"{first.versus} was postponed to that day, and not played.", [move])
    if desk.left_open or not first.round:
        play_on = Button("Play on tonight", url("play-on"), MAIN)
    else:
        play_on = round_button(desk.tonight, first.round, "open", "Play on tonight", MAIN)
    return Step(title, "Play stopped with matches still to come, so none is called.", [play_on])


def _draw_first_round(desk: Desk) -> Step | None:
    if not can_draw(desk.stage):
        return None
    text = "Tick people in as they arrive, then draw. You see the draw before anyone else does."
    if desk.stage.status != Stage.Status.PLANNED:
        text += " Round numbers carry on from earlier nights."
    buttons = [_draw(desk, MAIN), *_blind_draw(desk), *_go_on(desk, OTHER)]
    return Step("Before the first deal", text, buttons)


def _start_next_stage(desk: Desk) -> Step | None:
    if not (buttons := list(_go_on(desk, OTHER if desk.undecided_tie else MAIN))):
        return None
    first = " Decide the tie for the last place first." if desk.undecided_tie else ""
    return Step(desk.stage.name, f"Every match has a result.{first}", buttons, "Finished")


def _all_over(desk: Desk) -> Step | None:
    if desk.stage.status != Stage.Status.FINISHED or desk.running:
        return None
    label = "See the standings" if desk.stage.handler.has_table else "See the final places"
    see = Button(label, desk.competition.get_absolute_url(), MAIN)
    return Step(f"{desk.stage} is over", "Every match has a result.", [see])


def _wait_for_an_answer(desk: Desk) -> Step | None:
    if not desk.stage.handler.is_bracket:
        return None
    text = "The next match waits for a result to be confirmed. See Needs attention."
    return Step(" and ".join(stage.name for stage in desk.running), text)


def _open_play(desk: Desk) -> Step | None:
    if desk.stage.handler.has_draw:
        return None
    tonight, night = desk.tonight, desk.night
    text, buttons = "No games yet tonight.", []
    if desk.has_matches_tonight:
        text = f"{len(desk.to_play)} still to finish."
        buttons = [Button("Type slips", tonight.url("slips"), OTHER)]
    if tonight.day < desk.today or (night and night.called_off):
        return Step("The night’s games", text, buttons)
    if night and night.opened and not night.finished:
        text += f" Players start games with a free table’s card, or the code {night.code}."
        cards = Button("Print the table cards", desk.competition.url("table-cards"), OTHER)
        stop = Button("Stop new games", tonight.url("open-night"), OTHER, ("opened", "no"))
        return Step("Tonight’s games", text, [*buttons, cards, stop], "Open")
    text += " Open the night to let players start games with a free table’s card."
    open_ = Button("Open the night", tonight.url("open-night"), MAIN, ("opened", "yes"))
    return Step("Tonight’s games", text, [open_, *buttons])


def _games_without_a_round(desk: Desk) -> Step | None:
    if desk.has_matches_tonight:
        slips = Button("Type slips", desk.tonight.url("slips"), OTHER)
        return Step("Tonight’s games", f"{len(desk.to_play)} still to finish.", [slips])
    return None


def _nothing_scheduled(desk: Desk) -> Step:
    change = Button("Change the schedule", desk.competition.url("manage-schedule"), OTHER)
    return Step("Nothing is scheduled for this night", "Choose another night, or:", [change])


STEPS: list[Callable[[Desk], Step | None]] = [
    _enter_names,
    _plan_the_day,
    _get_ready,
    _resume,
    _run_round,
    _run_queue,
    _another_night,
    _draw_first_round,
    _start_next_stage,
    _all_over,
    _wait_for_an_answer,
    _open_play,
    _games_without_a_round,
]


def _round_buttons(desk: Desk, round_: Round, unfinished: bool) -> Iterator[Button]:
    tonight, stage, number = desk.tonight, desk.stage, round_.number
    following, unopened = tonight.following, round_.status == Round.Status.SCHEDULED
    if unopened and unfinished:
        yield round_button(tonight, number, "open", f"Open round {number}", MAIN)
    elif following and following.status == Round.Status.SCHEDULED:
        label, css = f"Open round {following.number}", OTHER if unfinished else MAIN
        yield round_button(tonight, following.number, "open", label, css)
    elif following:
        yield Button(f"See round {following.number}", tonight.url(round=following.number), OTHER)
    elif can_draw(stage) and (stage.handler.draws_ahead or not unfinished):
        yield _draw(desk, OTHER if unfinished or _all_drawn(desk) else MAIN)
    yield Button("Type slips", tonight.url("slips", round=number), OTHER)
    if round_.status == Round.Status.CLOSED:
        yield round_button(tonight, number, "open", f"Reopen round {number}", OTHER)
        yield Button("See the standings", desk.competition.get_absolute_url(), OTHER)
    elif not (unopened and unfinished):
        yield round_button(tonight, number, "close", f"Close round {number}", OTHER)


def _with_what_follows(desk: Desk, buttons: list[Button]) -> list[Button]:
    """After a round. With no other to open or draw, the next stage or the night's end is next."""
    if any(button.css == MAIN for button in buttons) or desk.tonight.following:
        return [*buttons, *_go_on(desk, OTHER)]
    return [*(list(_go_on(desk, MAIN)) or _finish_night(desk)), *buttons]


def _clock(desk: Desk, round_: Round) -> Iterator[Button]:
    button = partial(round_button, desk.tonight, round_.number, css="quiet small")
    if round_.time_called:
        yield button("play-on", "Play on")
        return
    if round_.clock_ends_at:
        yield button("extend-clock", f"Add {EXTRA_MINUTES} min")
        yield button("play-on", "Stop the clock")
    else:
        yield button("start-clock", f"Start a {options_of(desk.stage).minutes} min clock")
    yield replace(button("call-time", "Call time"), css="danger small")


def _all_drawn(desk: Desk) -> bool:
    if desk.planned_day and desk.planned_day.rounds:
        return desk.stage.rounds.count() >= desk.planned_day.rounds
    planned = options_of(desk.stage).rounds
    return desk.stage.handler.draws_partners and len(desk.tonight.rounds) >= planned


def _draw(desk: Desk, css: str) -> Button:
    last = desk.stage.rounds.last()
    return Button(f"Draw round {last.number + 1 if last else 1}", desk.tonight.url("draw"), css)


def _go_on(desk: Desk, css: str) -> Iterator[Button]:
    """Once every match of the stage has a result."""
    stage, following = desk.stage, desk.next_stage
    is_running = following and stage.status == Stage.Status.RUNNING
    if is_running and not stage.matches.exclude(status=Match.Status.FINISHED).exists():
        yield Button(f"Go on to {following}", desk.competition.url("manage-bracket"), css)


def _finish_night(desk: Desk) -> Iterator[Button]:
    if desk.can_finish_night:
        url = desk.competition.url("finish-night", desk.tonight.day)
        yield Button("Finish the night", url, MAIN)


def _blind_draw(desk: Desk) -> Iterator[Button]:
    stage, in_pairs = desk.stage, desk.competition.entry_kind == Competition.EntryKind.PARTNERSHIP
    will_queue = stage.handler.queues_for_tables or needs_table_count(stage)
    if in_pairs and will_queue and stage.status == Stage.Status.PLANNED:
        yield Button("Draw partners blind", desk.competition.url("draw-partners"), OTHER)
