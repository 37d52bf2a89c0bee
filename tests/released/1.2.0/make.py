"""Makes this folder's files. It runs only on release 1.2.0: README.md says how."""

import json
import runpy
from contextlib import closing
from datetime import date, time, timedelta
from pathlib import Path

HERE = Path(__file__).parent
PASSWORD = "right-bower-1907"
RESULTS = "date,side 1,score 1,side 2,score 2\n2025-01-07,Ann & Cal,11,José & Zoë,7\n"


def fill(clock):
    from django.core.management import call_command

    from leagues.clubs.services import clubs
    from leagues.files.reading.choices import Scores
    from leagues.files.services.hidden import hidden_club
    from pitchleague.accounts.models import User
    from pitchleague.accounts.tokens import issue_token
    from tests.every_route import furnish
    from tests.leagues.files.services import scenes

    call_command("migrate", verbosity=0)
    owner = User.objects.create_user("olive@example.org", PASSWORD, "Olive")
    club = clubs.create_club("Elks", owner=owner, time_zone="America/Chicago")
    play_spring(club)
    play_nights(club)
    furnish(club, in_the_cup=2)
    playing = club.competitions.get(slug="winter").stages.get().matches.first()
    for name in ("Copied", "2025"):
        clock.time += timedelta(minutes=1)
        scenes.load(scenes.new(club, name), RESULTS, scores=Scores.POINTS)
    try:
        with hidden_club(club) as holder:
            holder.players.create(name="Half Imported")
            raise KeyboardInterrupt
    except KeyboardInterrupt:
        pass
    save_outbox()
    return {
        "token": issue_token(owner, "Scripts"),
        "password": PASSWORD,
        "works": [f"/t/{playing.table.key}/", f"/m/{playing.key}/"],
        "revoked": [],
    }


def play_spring(club):
    from leagues.competitions.services import entries, nights, pinning
    from leagues.core.rosters import Roster
    from tests.cast import DESK, pairs, scheduled, start
    from tests.leagues.scores import play_round

    spring = scheduled(start(club, names=pairs(4), name="Spring"), date(2026, 6, 10))
    stage, details = spring.stages.get(), {"place": "The annex", "notice": "Bring a chair"}
    play_round(stage, 1)
    entries.update_entry(spring.entries.first(), Roster(("North 1", "Zed")), by=DESK)
    nights.describe_night(spring, date(2026, 6, 17), starts_at=time(18, 30), by=DESK, **details)
    pinning.move_to_table(stage.matches.filter(round__number=2).first(), 5, by=DESK)


def play_nights(club):
    from leagues.fees.services import set_fees
    from leagues.knockouts.queries import KnockoutSettings
    from leagues.knockouts.services import set_knockout, start_bracket
    from leagues.matches.services.table_queue import pause_tables, set_table_count
    from leagues.nights.services.leaving import free_to_sit_in, leave_table, seated_at
    from leagues.nights.services.open_play import set_night_opened
    from leagues.ranking.prizes import Stake
    from tests.cast import DESK, pairs, start
    from tests.leagues.knockouts.scenes import win
    from tests.leagues.nights.scenes import draw_round, people, play_out

    party = start(club, "progressive-party", people(9), name="Party").stages.get()
    play_out(draw_round(party).matches)
    table = draw_round(party).matches.exclude(table=None).first()
    leave_table(table, seated_at(table)[0].number, free_to_sit_in(table).get().number, by=DESK)

    drop_in = start(club, "open-play", people(4), name="Drop-in").stages.get()
    set_night_opened(drop_in, date(2026, 6, 10), opened=True, by=DESK)

    shield = start(club, "knockout", pairs(4), name="Shield", games=1)
    main = shield.stages.get()
    set_table_count(shield, 2, by=DESK)
    set_knockout(main, KnockoutSettings(consolation="first_losers"), double=False, by=DESK)
    start_bracket(main, by=DESK)
    prizes = {"stakes": {1: Stake(share=75_00)}, "consolation_stakes": {1: Stake(5_00)}}
    set_fees(shield, symbol="$", entry_fee=10_00, night_fee=0, by=DESK, **prizes)
    pause_tables(shield, paused=True, by=DESK)
    win(main, 1)
    win(main, 2)


def save_outbox():
    from django.conf import settings
    from django.core import serializers

    from scoring.engine import resolve_rules
    from scoring.services import start_game
    from tests.scoring.pad.phones import Phone, hand

    settings.ALLOWED_HOSTS += ["testserver"]
    sides = (("Ann", "Cal"), ("Bea", "Dov"))
    game = start_game(resolve_rules("four-point"), sides, rules_name="Pitch")
    with closing(Phone()) as phone:
        phone.join(game).enter(hand("Ann", 4)).sync().enter(hand("Bea", 2))
        records = {"offline": phone.screen["stored"]}
    game.refresh_from_db()
    rows = serializers.serialize("json", [game, *game.hands.all()])
    sample = {"phone": records, "server": json.loads(rows)}
    (HERE / "outbox.json").write_text(json.dumps(sample, separators=(",", ":")) + "\n", "utf-8")


if __name__ == "__main__":
    runpy.run_path(HERE.parent / "making.py")["make"](HERE, fill)
