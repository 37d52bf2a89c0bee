"""The links at the foot of the desk, for what is seldom the next step."""

from collections.abc import Iterator

from leagues.competitions.queries import first_untouched_round
from leagues.competitions.services.nights import can_call_off, night_to_describe
from leagues.models import MatchGame, Stage
from leagues.nights.desk.buttons import Button
from leagues.nights.desk.state import Desk
from leagues.nights.services.draws import can_draw


def links(desk: Desk) -> Iterator[Button]:
    tonight, stage, competition = desk.tonight, desk.stage, desk.competition
    url, day, begun = competition.url, tonight.day, stage.status != Stage.Status.PLANNED
    if round_ := tonight.round:
        rounds = f"?rounds={stage.number}.{round_.number}"
        yield Button("Print the seating", url("print-seating") + rounds)
        yield Button("Print the slips", url("print-slips") + rounds)
    if desk.has_matches_tonight:
        yield Button("Show it on the TV", url("tv"))
    if night := night_to_describe(competition, day):
        label = "Change the notice" if night.notice else "Put up a notice"
        yield Button(f"{label} on the TV and phones", url("night-details", day) + "?desk")
    if MatchGame.objects.filter(match__stage=stage, match__night__date=day, counted=True).exists():
        yield Button("The night’s report", url("recap", day))
    if can_draw(stage) and stage.rounds.filter(number__gte=first_untouched_round(stage)).exists():
        yield Button("Redraw unplayed rounds", f"{tonight.url('draw')}&redraw")
        yield Button("Take them back", tonight.url("take-back-draw"))
    if begun and stage.handler.deals_pools() and first_untouched_round(stage) == 1:
        yield Button("Deal the pools again", url("deal-pools"))
    if begun and stage.handler.is_bracket:
        yield Button("See or reseed the bracket", url("manage-bracket"))
    if any(each.handler.is_consolation for each in desk.running):
        yield Button("Leave out of the consolation", url("consolation-bracket"))
    if can_call_off(competition, day):
        yield Button("Call off the night", url("call-off", day))
    if desk.can_finish_night:
        yield Button("Finish the night", url("finish-night", day))
    if begun and desk.next_stage:
        yield Button(f"Go on to {desk.next_stage}", url("manage-bracket"))
