"""Paper slips. Each names its game, so typing one twice never makes two games."""

from dataclasses import dataclass

from leagues.matches.no_score import check_winner_alone
from leagues.matches.services.matches import add_game
from leagues.matches.services.results import changing_match, enter_score
from leagues.models import Match, MatchGame
from scoring.actors import Actor
from scoring.engine import Outcome, Reason, Refusal, Rules, judge_final


@dataclass(frozen=True)
class Slip:
    """The totals of game `number` on one of a match's tables. A `note` overrules the check.

    With no `totals`, it records only the `winner`.
    """

    totals: tuple[int, ...]
    board: int = 0
    number: int = 1
    winner: int | None = None
    time: bool = False
    note: str = ""


def check_slip(match: Match, slip: Slip) -> Outcome:
    """How the game ended, or the `Refusal` that saving the slip without a note would meet."""
    if not slip.totals:
        return Outcome((check_winner_alone(match, slip.winner),), Reason.NO_SCORE)
    link = _link(match, slip)
    rules = Rules.model_validate(link.game.rules) if link else match.rule_set
    return judge_final(rules, slip.totals, winner=slip.winner, time=slip.time)


def enter_slip(match: Match, slip: Slip, *, by: Actor, seen: str = "") -> MatchGame:
    with changing_match(match):
        link = _link(match, slip)
        if link is None:
            if match.finished or not match.is_playable:
                raise Refusal("That match is already settled, without this game.")
            if slip.board >= match.stage.tables_per_match or slip.number > match.games_wanted:
                raise Refusal("That match has no such game.")
            link = add_game(match, slip.board, slip.number)
        return enter_score(
            match,
            slip.totals,
            link=link,
            winner=slip.winner,
            time=slip.time,
            overrule_note=slip.note,
            by=by,
            seen=seen,
        )


def _link(match: Match, slip: Slip) -> MatchGame | None:
    games = match.games.filter(detached=False).select_related("game")
    return games.filter(board=slip.board, number=slip.number).first()
