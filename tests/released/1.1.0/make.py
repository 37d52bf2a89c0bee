"""Makes this folder's files. It runs only on release 1.1.0: README.md says how."""

import json
import runpy
from contextlib import closing
from datetime import date, timedelta
from pathlib import Path

HERE = Path(__file__).parent
PASSWORD = "right-bower-1907"
RESULTS = "date,side 1,score 1,side 2,score 2\n2025-01-07,Ann & Cal,11,José & Zoë,7\n"


def fill(clock):
    from django.core.management import call_command

    from leagues.clubs.services import clubs
    from leagues.competitions.services.entries import update_entry
    from leagues.core.rosters import Roster
    from pitchleague.accounts.models import User
    from pitchleague.accounts.tokens import issue_token
    from scoring.services import set_seating
    from tests.every_route import furnish
    from tests.cast import DESK
    from tests.leagues.files.services import scenes
    from tests.leagues.nights.scenes import play_out

    call_command("migrate", verbosity=0)
    owner = User.objects.create_user("olive@example.org", PASSWORD, "Olive")
    club = clubs.create_club("Elks", owner=owner, time_zone="America/Chicago")
    clubs.set_listed(club, True, by=DESK)
    play_spring(club, clock)
    furnish(club, in_the_cup=3)
    cup = club.competitions.get(slug="cup")
    play_out(cup.stages.get().matches)
    renamed = cup.entries.first()
    update_entry(renamed, Roster(tuple(map(str, renamed.players)), "Aces"), by=DESK)
    playing = club.competitions.get(slug="winter").stages.get().matches.first()
    game = playing.games.get().game
    set_seating(game, [0, 1, 2, 3], dealer_change={"seat": 3, "lines": 1}, by=DESK)
    clock.time += timedelta(minutes=1)
    scenes.load(scenes.new(club, "2025"), RESULTS)
    save_outbox()
    return {
        "token": issue_token(owner, "Scripts"),
        "password": PASSWORD,
        "works": [f"/t/{playing.table.key}/", f"/m/{playing.key}/"],
        "revoked": [],
    }


def play_spring(club, clock):
    from uuid import uuid4

    from leagues.competitions.services import entries, nights
    from leagues.core.rosters import Roster
    from leagues.fees.services import set_fees
    from leagues.matches.services.lineups import send_substitute
    from leagues.matches.services.results import open_games
    from leagues.matches.services.rounds import open_round
    from leagues.ranking.prizes import Stake
    from scoring.actors import Actor
    from scoring.services import record_line
    from scoring.services.access import admit
    from tests.cast import DESK, pairs, scheduled, start
    from tests.leagues.scores import play_round

    clock.time -= timedelta(weeks=2)
    spring = scheduled(start(club, names=pairs(4), name="Spring"), date(2026, 5, 27))
    stage, (changed, second, _, gone) = spring.stages.get(), spring.entries.all()
    terms = {"symbol": "$", "entry_fee": 10_00, "by": DESK}
    set_fees(spring, night_fee=2_00, stakes={0: Stake(share=50_00)}, **terms)
    play_round(stage, 1)

    clock.time += timedelta(weeks=1)
    nights.call_off(spring.nights.get(date=date(2026, 6, 3)), "Flood", by=DESK)
    entries.update_entry(changed, Roster(("North 1", "Zed")), by=DESK)

    clock.time += timedelta(weeks=1)
    set_fees(spring, night_fee=3_00, stakes={0: Stake(4_00)}, **terms)
    night = spring.nights.get(date=date(2026, 6, 10))
    send_substitute(night, second.players[0], "Sub", by=DESK)
    open_round(night.rounds.get(), by=DESK)
    match = night.matches.first()
    game = open_games(match)[0].game
    admit(game, "a phone", match.table.key)
    for _ in range(3):
        hand = {"bidder": 0, "bid": 4, "taken": [4, 0]}
        record_line(game, hand, line_id=uuid4(), after=game.last, by=Actor(phone="a phone"))
    play_round(stage, 2)
    nights.finish_night(night, by=DESK)
    entries.withdraw(gone, by=DESK)


def save_outbox():
    from django.conf import settings
    from django.core import serializers

    from scoring.engine import resolve_rules
    from scoring.services import start_game
    from tests.scoring.pad.phones import Phone, hand

    settings.ALLOWED_HOSTS += ["testserver"]
    sides = (("Ann", "Cal"), ("Bea", "Dov"))
    games = [start_game(resolve_rules("four-point"), sides, rules_name="Pitch") for _ in range(2)]
    with closing(Phone()) as phone, closing(Phone()) as other:
        phone.join(games[0]).enter(hand("Ann", 4, "low")).sync()
        other.join(games[0]).enter(hand("Bea", 2)).sync()
        phone.sync().correct(1, hand("Ann", 4)).tap("deal", 3)
        records = {"offline": phone.screen["stored"]}
        phone.join(games[1])
        games[1].scorers.update(key="revoked")
        phone.enter(hand("Cal", 3)).sync().press("Set them aside")
        records["set_aside"] = phone.screen["stored"]
    for game in games:
        game.refresh_from_db()
    rows = serializers.serialize("json", [*games, *games[0].hands.all()])
    sample = {"phone": records, "server": json.loads(rows)}
    (HERE / "outbox.json").write_text(json.dumps(sample, separators=(",", ":")) + "\n", "utf-8")


if __name__ == "__main__":
    runpy.run_path(HERE.parent / "making.py")["make"](HERE, fill)
