"""`pitchleague demo`: a made-up club, played out by a seeded simulation through the services."""

import secrets
from argparse import ArgumentParser
from datetime import timedelta
from random import Random
from typing import Any
from uuid import uuid4

from django.conf import settings
from django.core.management import call_command
from django.db import transaction

from leagues.clubs.services.clubs import create_club
from leagues.competitions.competition_templates import TEMPLATES
from leagues.competitions.services.competitions import Answers, create_competition
from leagues.competitions.services.schedule import Plan
from leagues.core.rosters import Roster, read_rosters
from leagues.core.tonight import tonights_date
from leagues.knockouts.services import start_bracket
from leagues.matches.services.results import confirm_result, open_games
from leagues.matches.services.rounds import close_round, open_round
from leagues.matches.services.table_queue import set_table_count
from leagues.models import Club, Match, Membership, Stage
from leagues.nights.services.draws import draw_next_round
from pitchleague.accounts.models import DEMO_EMAIL, User
from pitchleague.plumbing.commands import DatabaseCommand
from scoring.actors import Actor
from scoring.engine import PRESETS, Refusal
from scoring.engine.simulation import simulate_lines
from scoring.services import record_line
from scoring.sheets import rules_of

SLUG = "demo"

SIMULATION = Actor.system("Demo simulation")

_PAIRS = read_rosters(
    "Ada & Walt; Bea & Otis; Cora & Hank; Dot & Lou; Edie & Ray; Faye & Gus; Hattie & Vern; "
    "Inez & Moe; June & Sal; Kit & Ned; Lena & Omar; Mae & Pete; Zoë & José".replace(";", "\n")
)
_NAMES = [name for pair in _PAIRS for name in pair.players]
_FRIDAY = 4
_WEEKS_PLAYED = 7


class Command(DatabaseCommand):
    help = "Add a made-up club to try things on, print a sign-in for it, and run the site."
    refusals = (Refusal,)

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--no-serve", action="store_true", help="do not run the site")
        parser.add_argument("--port", type=int, default=8000, help="(default: %(default)s)")

    def handle(self, *args: Any, no_serve: bool, port: int, **options: Any) -> None:
        club = Club.objects.filter(slug=SLUG).first()
        if club is None:
            self.stdout.write("Playing out a made-up league, social night and cup…")
            self.stdout.flush()
            club = _add_demo_club()
        elif not club.memberships.filter(user__email=DEMO_EMAIL, role=Membership.Role.OWNER):
            raise Refusal(
                f"A real club already has the address “{SLUG}”, so the demo cannot use it."
            )
        self.stdout.write(f"The demo club is at http://127.0.0.1:{port}{club.get_absolute_url()}")
        self.stdout.write(f"Its data folder is {settings.DATA_DIR}")
        self.stdout.write(f"Sign in as {DEMO_EMAIL} with the password {_new_password()}")
        self.stdout.flush()
        if not no_serve:
            call_command("serve", port=port)


class Players:
    """Gives each name a hidden skill, and plays matches hand by hand from one seed."""

    def __init__(self, names: list[str], seed: int) -> None:
        self._chance = Random(seed)
        self._skills = {name: self._chance.gauss(0, 0.5) for name in names}

    def finish(self, match: Match) -> None:
        while not match.finished:
            self.play(match)
            match.refresh_from_db()

    def play(self, match: Match, share: float = 1) -> None:
        """Play this share of the hands of the match's current games."""
        for link in open_games(match):
            game = link.game
            lines = simulate_lines(rules_of(game), game.sides, self._chance, skills=self._skills)
            for line in lines[: int(len(lines) * share)]:
                record_line(game, line, line_id=uuid4(), after=game.last, by=SIMULATION)


@transaction.atomic
def _add_demo_club() -> Club:
    owner = User.objects.filter(email=DEMO_EMAIL).first()
    owner = owner or User.objects.create_user(DEMO_EMAIL, name="Demo organiser")
    club = create_club("Demo Club (all made up)", owner=owner, slug=SLUG)
    players = Players(_NAMES, seed=1907)
    _holiday_cup(club, players)
    _friday_social(club, players)
    _winter_league(club, players)
    return club


def _new_password() -> str:
    owner, password = User.objects.get(email=DEMO_EMAIL), secrets.token_urlsafe(9)
    owner.set_password(password)
    owner.save(update_fields=["password"])
    return password


def _start(club: Club, name: str, template: str, rosters: list[Roster], answers: Answers) -> Stage:
    preset = PRESETS["four-point"]
    rules = preset.rules, preset.title, preset.key
    competition = create_competition(
        club, name, TEMPLATES[template], *rules, answers=answers, rosters=rosters, by=SIMULATION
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
    set_table_count(stage.competition, 4, by=SIMULATION)
    start_bracket(stage, day=tonights_date(club) - timedelta(days=12), by=SIMULATION)
    while match := stage.matches.filter(status=Match.Status.READY).exclude(table=None).first():
        players.finish(match)
        confirm_result(match, by=SIMULATION)
