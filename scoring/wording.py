"""A game's lines and its ending, in the players' words."""

from collections.abc import Sequence

from scoring.engine import Adjustment, Line, Passed, Played, Reason, Rules
from scoring.engine.cards import SYMBOLS
from scoring.engine.wording import counted, figure, listed, times
from scoring.lines import Correction, Final, SentLine, Undo
from scoring.sheets import Sheet


def signed(number: int) -> str:
    return f"+{number}" if number > 0 else figure(number)


def score_text(totals: Sequence[int]) -> str:
    return (" to " if len(totals) == 2 else ", ").join(map(figure, totals))


def side_names(sheet: Sheet) -> list[str]:
    return [" & ".join(side) for side in sheet.start.sides]


def camp_names(sheet: Sheet) -> list[str]:
    """Who can take a hand's points. With called partners those are not the sheet's sides."""
    called = sheet.start.rules.partners == "called"
    return ["Bidders", "Defenders"] if called else side_names(sheet)


def bid_name(rules: Rules, bid: int | str) -> str:
    if isinstance(bid, int):
        return str(bid)
    return f"double {rules.moon_name}" if bid == "double_moon" else rules.moon_name


def bid_labels(rules: Rules) -> dict[str, str]:
    """Every legal bid, lowest first, as a form's choices."""
    if rules.min_bid is None:
        return {}
    bids: list[int | str] = [*range(rules.min_bid, rules.top_bid + 1)]
    if rules.moon:
        bids += ["moon", "double_moon"] if rules.moon.double else ["moon"]
    return {str(bid): bid_name(rules, bid).capitalize() for bid in bids}


def heading(line: Line, rules: Rules) -> str:
    """What the line's row on the sheet begins with."""
    if isinstance(line, Played):
        if line.bid is None:
            return "No bid" if rules.min_bid else "Played"
        partner = f" with {line.partner}" if line.partner not in (None, line.bidder) else ""
        return f"{line.bidder} bid {bid_name(rules, line.bid)}{partner}"
    if isinstance(line, Adjustment):
        return line.note or "Penalty"
    return "All passed" if isinstance(line, Passed) else "Time called"


def describe(line: SentLine, sheet: Sheet) -> str:
    """The whole line. `sheet` is the one it was written for, or any later one."""
    if isinstance(line, Final) and not line.final:
        named = (line.winner,) if isinstance(line.winner, int) else line.winner or ()
        return f"Game to {listed(side_names(sheet)[side] for side in named)}, with no score"
    if isinstance(line, Final):
        note = f" (accepted by the organiser: {line.overrule})" if line.overrule else ""
        return f"Final score {score_text(line.final)}{note}"
    if isinstance(line, Undo):
        return f"Undo {line_name(sheet, line.target)}"
    if isinstance(line, Correction):
        return f"Correct {line_name(sheet, line.target)} to: {describe(line.line, sheet)}"
    start = heading(line, sheet.start.rules)
    if isinstance(line, Played):
        trump = f" in {SYMBOLS[line.trump]}" if line.trump else ""
        tricks = " All six tricks." if line.all_tricks else ""
        return f"{start}{trump}. {_points(line, sheet)}.{tricks}"
    if isinstance(line, Adjustment):
        changes = zip(side_names(sheet), line.adjust, strict=False)
        return f"{start}: {', '.join(f'{name} {signed(n)}' for name, n in changes if n)}"
    return start


def line_name(sheet: Sheet, line_id: object) -> str:
    """As in "hand 3". Passes and penalties are not hands, so they have no number."""
    hands = 0
    for candidate, line in sheet.lines:
        hands += isinstance(line, Played)
        if candidate == line_id:
            played = isinstance(line, Played)
            return f"hand {hands}" if played else f"“{heading(line, sheet.start.rules)}”"
    return "the final score" if line_id in sheet.ids else "an earlier line"


def verdict(sheet: Sheet) -> tuple[str, str] | None:
    """Who won, and why."""
    if (outcome := sheet.outcome) is None:
        return None
    names = side_names(sheet)
    winners = listed(names[side] for side in outcome.winners)
    who = f"Game to {winners}" if len(outcome.winners) == 1 else f"{winners} share the game"
    if sheet.final:
        how = describe(sheet.final[1], sheet) if sheet.score else "No score was recorded"
        return who, f"{how}."
    if outcome.reason is Reason.TARGET:
        return who, _why_out(sheet, outcome.winners)
    most_sets = sheet.start.rules.lose_on_sets
    if most_sets and most_sets in sheet.board.sets:
        return who, f"Being set {times(most_sets)} loses the game."
    return who, {
        Reason.MOON: "Taking every point wins the game outright.",
        Reason.BUST: "Going bust loses the game.",
        Reason.TIME: "Time was called.",
        Reason.HANDS: f"That is the end of {counted(sheet.board.hands_played, 'hand')}.",
    }[outcome.reason]


def _why_out(sheet: Sheet, winners: tuple[int, ...]) -> str:
    rules = sheet.start.rules
    target = rules.target or 0
    rivals = {side for side, total in enumerate(sheet.totals) if total >= target} - set(winners)
    if not rivals:
        return f"First to {target}."
    if rules.going_out == "count_in_order":
        return f"First to {target}, counting the points in order."
    bidders = sheet.rows[-1].bidders
    level = any(sheet.totals[side] == sheet.totals[winners[0]] for side in rivals)
    if rules.going_out == "high_score_then_bidder" and level and winners[0] in bidders:
        return "The totals are level, so the side that made the bid goes out."
    by_total = rules.going_out in ("high_score", "high_score_then_bidder")
    if by_total or winners[0] not in bidders or rivals.issubset(bidders):
        return f"The highest total at or past {target}."
    reached = f"More than one side reached {target}"
    if rivals.intersection(bidders):
        return f"{reached}. The bidder and partner go out first, and the higher total wins."
    if len(winners) > 1:
        return f"{reached}, and the bidder and partner go out first."
    who = "bidder" if winners[0] == bidders[0] else "bidder’s partner"
    return f"{reached}, and the {who} goes out first."


def _points(hand: Played, sheet: Sheet) -> str:
    rules, names = sheet.start.rules, camp_names(sheet)
    if hand.taken is not None:
        return ", ".join(f"{name} took {n}" for name, n in zip(names, hand.taken, strict=False))
    if hand.points is None:
        return "Scored from the cards"
    shares = (
        (name, [point.label for point in rules.points if hand.points.get(point.key) == side])
        for side, name in enumerate(names)
    )
    return "; ".join(f"{listed(labels)} to {name}" for name, labels in shares if labels)
