"""A plan, and a room's pace, in the director's words."""

from leagues.formats.day_plans import DayPlan, Opening
from leagues.formats.pace import Pace
from scoring.engine.wording import counted


def plan_title(plan: DayPlan) -> str:
    if plan.opening is Opening.KNOCKOUT:
        return "Double elimination" if plan.double else "Straight knockout"
    return f"{'Pools' if plan.opening is Opening.POOLS else 'Swiss'}, then a knockout"


def plan_in_words(plan: DayPlan, entrants: int) -> list[str]:
    later, losses = _length(plan.knockout_games), "two losses" if plan.double else "one loss"
    if plan.opening is Opening.KNOCKOUT:
        lines, whom = [f"Out after {losses}, {later}."], "lose their first match"
    else:
        opening = counted(plan.rounds, "Swiss round")
        if plan.opening is Opening.POOLS:
            size, spare = divmod(entrants, plan.pools)
            opening = f"{counted(plan.pools, 'pool')} of {size}" + f" or {size + 1}" * bool(spare)
        whom = f"miss the cut ({entrants - plan.through})"
        lines = [f"{opening}, {_length(plan.games)}.", f"{plan.through} go through, {later}."]
    return [
        *lines,
        f"A consolation for those who {whom}." if plan.consolation else "No consolation.",
    ]


def pace_in_words(pace: Pace) -> str:
    if not pace.matches:
        return "The estimate will follow the games as they finish."
    percent = 5 * round(20 * (pace.factor - 1))
    how = f"take about {abs(percent)}% {'longer' if percent > 0 else 'less time'} than expected"
    so_far = f"{pace.matches} timed match{'es' * (pace.matches > 1)}"
    return f"From {so_far}: games {how if abs(percent) > 5 else 'take about as long as expected'}."


def _length(games: int) -> str:
    return "one game a match" if games == 1 else f"best of {games}"
