"""The demo club and its three competitions."""

import secrets
from datetime import timedelta

from django.db import transaction

from leagues.clubs.services.clubs import create_club
from leagues.competitions.competition_templates import TEMPLATES
from leagues.competitions.services.competitions import Answers, create_competition
from leagues.competitions.services.schedule import Plan
from leagues.core.rosters import Roster, read_rosters
from leagues.core.tonight import tonights_date
from leagues.knockouts.queries import KnockoutSettings
from leagues.knockouts.services import set_knockout, start_bracket
from leagues.management.demo.tables import SIMULATION, Players
from leagues.matches.services.results import confirm_result
from leagues.matches.services.rounds import close_round, open_round
from leagues.models import Club, Competition, Match, Membership, Stage
from leagues.nights.services.draws import draw_next_round
from pitchleague.accounts.models import DEMO_EMAIL, User
from scoring.engine import PRESETS, Refusal

SLUG = "demo"

_PAIRS = read_rosters(
    "Ada & Walt; Bea & Otis; Cora & Hank; Dot & Lou; Edie & Ray; Faye & Gus; Hattie & Vern; "
    "Inez & Moe; June & Sal; Kit & Ned; Lena & Omar; Mae & Pete; Zoë & José".replace(";", "\n")
)
_NAMES = [name for pair in _PAIRS for name in pair.players]
_FRIDAY = 4
_WEEKS_PLAYED = 7


def demo_club() -> Club | None:
    club = Club.objects.filter(slug=SLUG).first()
    demo_owner = Membership.objects.filter(user__email=DEMO_EMAIL, role=Membership.Role.OWNER)
    if club and not demo_owner.filter(club=club).exists():
        raise Refusal(f"A real club already has the address “{SLUG}”, so the demo cannot use it.")
    return club


@transaction.atomic
def add_demo_club() -> Club:
    owner = User.objects.filter(email=DEMO_EMAIL).first()
    owner = owner or User.objects.create_user(DEMO_EMAIL, name="Demo organiser")
    club = create_club("Demo Club (all made up)", owner=owner, slug=SLUG)
    players = Players(_NAMES, seed=1907)
    _holiday_cup(club, players)
    _friday_social(club, players)
    _winter_league(club, players)
    return club


def new_password() -> str:
    owner, password = User.objects.get(email=DEMO_EMAIL), secrets.token_urlsafe(9)
    owner.set_password(password)
    owner.save(update_fields=["password"])
    return password


def _start(club: Club, name: str, template: str, rosters: list[Roster], answers: Answers) -> Stage:
    preset = PRESETS["four-point"]
    competition: Competition = create_competition(
        club,
        name,
        TEMPLATES[template],
        preset.rules,
        preset.title,
        preset.key,
        answers=answers,
        rosters=rosters,
        by=SIMULATION,
    )
    return competition.stages.get()


def _winter_league(club: Club, players: Players) -> None:
    """Half played, with games under way tonight."""
    plan = Plan(first_night=tonights_date(club) - timedelta(weeks=_WEEKS_PLAYED), cycles=2)
    answers = Answers(length=21, schedule=plan)
    rounds = list(_start(club, "Winter League", "weekly-league", _PAIRS[:8], answers).rounds.all())
    for round_ in rounds[:_WEEKS_PLAYED]:
        for match in round_.matches.all():
            players.finish(match)
        close_round(round_, by=SIMULATION)
    tonight = rounds[_WEEKS_PLAYED]
    open_round(tonight, by=SIMULATION)
    for match, share in zip(tonight.matches.all(), (0.3, 0.8, 0.55, 1), strict=True):
        players.play(match, share)


def _friday_social(club: Club, players: Players) -> None:
    everyone = [Roster((name,)) for name in _NAMES[4:18]]
    stage = _start(club, "Friday Social", "social-night", everyone, Answers(length=6))
    today = tonights_date(club)
    last_friday = today - timedelta(days=(today.weekday() - _FRIDAY) % 7 or 7)
    for _ in range(4):
        round_ = draw_next_round(stage, last_friday, by=SIMULATION)
        for match in round_.matches.all():
            players.finish(match)
        close_round(round_, by=SIMULATION)


def _holiday_cup(club: Club, players: Players) -> None:
    answers = Answers(format=Stage.Format.DOUBLE_ELIMINATION)
    stage = _start(club, "Holiday Cup", "knockout", _PAIRS, answers)
    set_knockout(stage, KnockoutSettings(tables=4), by=SIMULATION)
    start_bracket(stage, day=tonights_date(club) - timedelta(days=12), by=SIMULATION)
    while match := stage.matches.filter(status=Match.Status.READY).exclude(table=None).first():
        players.finish(match)
        confirm_result(match, by=SIMULATION)
