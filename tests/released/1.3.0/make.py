"""Makes this folder's files. It runs only on release 1.3.0: README.md says how."""

import json
import runpy
from contextlib import closing
from datetime import date, datetime, time, timedelta
from pathlib import Path

HERE = Path(__file__).parent
PASSWORD = "right-bower-1907"
RESULTS = "date,side 1,score 1,side 2,score 2\n2025-01-07,Ann & Cal,11,José & Zoë,7\n"
NEW_RULES = {"lose_on_sets": 2, "going_out": "high_score_then_bidder"}


def fill(clock):
    from django.conf import settings
    from django.core.management import call_command

    from leagues.clubs.services import clubs
    from leagues.mail.links import personal_path, replace_link
    from pitchleague.accounts.models import User
    from pitchleague.accounts.tokens import issue_token
    from tests.cast import DESK
    from tests.every_route import furnish
    from tests.leagues.files.services import scenes

    call_command("migrate", verbosity=0)
    owner = User.objects.create_user("olive@example.org", PASSWORD, "Olive")
    club = clubs.create_club("Elks", owner=owner, time_zone="America/Chicago")
    furnish(club, in_the_cup=2)
    playing = club.competitions.get(slug="winter").stages.get().matches.first()
    settings.EMAIL_ENABLED, settings.PUBLIC_URL = True, "http://localhost"
    settings.EMAIL_BACKEND = "django.core.mail.backends.locmem.EmailBackend"
    spring = play_spring(club)
    waiting = take_sign_ups(club)
    keep_books(spring, waiting.competition)
    hold_mail(spring)
    play_new_rules(club)
    player = club.players.get(name="North 1")
    replaced = personal_path(player)
    replace_link(player, by=DESK)
    clock.time += timedelta(minutes=1)
    scenes.load(scenes.new(club, "2025"), RESULTS)
    save_outbox()
    keyed = [waiting, club.mailboxes.get(stopped=True)]
    return {
        "token": issue_token(owner, "Scripts"),
        "password": PASSWORD,
        "works": [
            *(f"/t/{playing.table.key}/", f"/m/{playing.key}/", personal_path(player)),
            *(each.get_absolute_url() for each in keyed),
        ],
        "revoked": [replaced],
    }


def play_spring(club):
    from leagues.absences import services as absences
    from leagues.competitions.services.nights import call_off
    from leagues.core.night_details import About
    from leagues.fees.services import set_fees
    from leagues.notices.services import describe, describe_match, post_notice
    from leagues.race.services import set_race
    from leagues.ranking.prizes import Stake
    from tests.cast import DESK, pairs, scheduled, start
    from tests.leagues.mail.scenes import give_addresses
    from tests.leagues.scores import play_round

    spring = scheduled(start(club, names=pairs(4), name="Spring"), date(2026, 6, 10))
    stage, (first, second, *_) = spring.stages.get(), spring.entries.all()
    describe(club, About("Cards since 1907", "Olive, 555-0100", time(19), "The lodge"), by=DESK)
    describe(spring, About("Four pairs", "Sam, 555-0101", time(18, 30), "The annex"), by=DESK)
    terms = {"symbol": "$", "entry_fee": 10_00, "night_fee": 2_00, "dues": 3_00}
    set_fees(spring, stakes={1: Stake(share=50_00)}, pot=Stake(1_00, 25_00), by=DESK, **terms)
    set_race(stage, places=2, enabled=True, by=DESK)
    play_round(stage, 1)
    call_off(spring.nights.get(date=date(2026, 6, 17)), "Flood", by=DESK)
    describe_match(stage.matches.last(), starts_at=time(17), place="Zed’s porch", by=DESK)
    post_notice(spring, "Bring a chair", date(2026, 6, 24), by=DESK)

    for name in ("Una", "Vic", "Wes"):
        absences.add_substitute(club, name, by=DESK)
    give_addresses(club)
    day, named = date(2026, 6, 24), club.players.get
    absences.change_settings(spring, asks_at_once=True, reminds=True, by=DESK)
    absences.mark_away(spring, day, first.players[0], by=DESK)
    absences.take_seat(spring, day, named(name="Una"), by=DESK)
    absences.mark_away(spring, day, second.players[0], by=DESK)
    absences.decline(spring, day, named(name="Vic"), by=DESK)
    return spring


def take_sign_ups(club):
    from leagues.competitions.services.competitions import set_sign_up
    from leagues.sign_ups.services import withdraw_sign_up
    from tests.cast import DESK, start
    from tests.leagues.sign_ups.scenes import join

    summer = start(club, "knockout", [], name="Summer")
    closes_at = datetime.combine(date(2026, 7, 1), time(18))
    set_sign_up(summer, is_open=True, places=3, closes_at=closes_at, by=DESK)
    leaving = join(summer, "Ida & Jo")
    for names in ("Kit & Lou", "Ned", "Oz & Pia"):
        join(summer, names, phone="555-0123")
    withdraw_sign_up(leaving)
    return join(summer, "Quin & Rae", team_name="Late Comers")


def keep_books(spring, summer):
    from leagues.fees import books
    from leagues.fees.queries import treasurers_sheet
    from leagues.fees.services import record_payment, set_fees
    from leagues.models import NamedPrize
    from tests.cast import DESK

    purse, day, (first, second, *_) = spring.purse, date(2026, 6, 10), spring.entries.all()
    record_payment(purse, first, 18_00, day, player=first.players[0], by=DESK)
    record_payment(purse, second, 3_00, day, waived=True, by=DESK)
    books.add_cash_line(purse, "raffle", 40_00, day, by=DESK)
    books.add_cash_line(purse, "hall", -5_00, day, "June", by=DESK)
    pie = {"kind": "by_hand", "name": "Best pie", "amount": 4_00, "winner": second}
    books.save_named_prize(NamedPrize(purse=purse), by=DESK, **pie)
    [won] = (each for each in treasurers_sheet(purse).payouts if each.reason == "Best pie")
    books.pay_prize(purse, second, won.key, won.to_pay, by=DESK)
    set_fees(summer, symbol="$", entry_fee=5_00, night_fee=0, stakes={}, by=DESK)
    books.carry_over(spring, summer, 6_00, by=DESK)


def hold_mail(spring):
    from django.conf import settings

    from leagues.mail.services import mailbox_of, set_stopped
    from leagues.notices.services import email_everyone
    from tests.cast import DESK

    settings.EMAIL_DAILY_LIMIT = 1
    set_stopped(mailbox_of(spring.club, "south4@players.test"), stopped=True)
    email_everyone(spring, "Not yet sent", "The annex is dry again.", by=DESK)


def play_new_rules(club):
    from uuid import uuid4

    from leagues.clubs.services.clubs import add_house_rules
    from scoring.engine import resolve_rules
    from scoring.services import record_line, start_game
    from tests.cast import DESK

    rules = resolve_rules("ten-point", NEW_RULES | {"jokers_rank": "lowest"})
    add_house_rules(club, "Two sets", rules, preset="ten-point", by=DESK)
    rules = resolve_rules("four-point", NEW_RULES)
    game = start_game(rules, (("Us",), ("Them",)), rules_name="Two sets")
    for _ in range(2):
        line = {"bidder": 0, "bid": 4, "taken": [3, 1]}
        record_line(game, line, line_id=uuid4(), after=game.last, by=DESK)


def save_outbox():
    from django.conf import settings
    from django.core import serializers

    from scoring.engine import resolve_rules
    from scoring.services import start_game
    from tests.scoring.pad.phones import Phone, hand

    settings.ALLOWED_HOSTS += ["testserver"]
    sides = (("Ann", "Cal"), ("Bea", "Dov"))
    game = start_game(resolve_rules("four-point", NEW_RULES), sides, rules_name="Two sets")
    with closing(Phone()) as phone:
        phone.join(game).enter(hand("Ann", 4, "low")).sync().enter(hand("Cal", 4, "low"))
        records = {"offline": phone.screen["stored"]}
    game.refresh_from_db()
    rows = serializers.serialize("json", [game, *game.hands.all()])
    sample = {"phone": records, "server": json.loads(rows)}
    (HERE / "outbox.json").write_text(json.dumps(sample, separators=(",", ":")) + "\n", "utf-8")


if __name__ == "__main__":
    runpy.run_path(HERE.parent / "making.py")["make"](HERE, fill)
