"""How to fill in each form of the site. tests/test_every_form.py sends them."""

import io
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import time, timedelta
from uuid import uuid4

from django.contrib.auth.tokens import default_token_generator
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils.http import urlsafe_base64_encode

from leagues.absences.services import decline
from leagues.backups.archive.zip_file import write_archive
from leagues.clubs.services.clubs import create_club
from leagues.competitions.services.attendance import check_in
from leagues.competitions.services.competitions import copy_competition, update_competition
from leagues.competitions.services.entries import add_entries, withdraw
from leagues.competitions.services.nights import call_off
from leagues.core.rosters import Roster
from leagues.core.tonight import tonights_date
from leagues.files.reading.choices import Choices, Kind
from leagues.files.services.importing import import_file
from leagues.files.services.planning import Destination
from leagues.knockouts.queries import KnockoutSettings
from leagues.knockouts.services import add_playoffs, set_knockout
from leagues.matches.services.results import confirm_result, enter_score, open_games
from leagues.matches.services.table_queue import set_table_count
from leagues.matches.table_keys import TableKey
from leagues.models import Match, Membership, Player
from leagues.nights.choosing_players import Choice
from leagues.nights.services.draws import take_back
from leagues.nights.services.leaving import leave_table
from leagues.nights.services.open_play import set_night_opened, start_open_game, table_state
from leagues.planning.services import set_day
from leagues.sign_ups.services import withdraw_sign_up
from pitchleague.accounts.models import User
from pitchleague.accounts.signup import first_organiser_path
from pitchleague.plumbing.copies import copy_database
from scoring.models import Game
from scoring.services import record_final, record_line
from tests.cast import DESK, FIRST_NIGHT, pairs, scheduled, start
from tests.conftest import PASSWORD
from tests.leagues.absences.scenes import list_substitutes
from tests.leagues.laptop.scenes import become_a_laptop, join_networks, sit_at_the_laptop
from tests.leagues.mail.scenes import mail_on
from tests.leagues.nights.scenes import draw_round, people
from tests.leagues.sign_ups.scenes import join, opened
from tests.page_forms import button_on

NIGHT = f"?night={FIRST_NIGHT}"
NEW_PASSWORD = "left-bower-2026"


@dataclass(frozen=True)
class Form:
    """A form of the furnished club, as its owner sends it."""

    typed: dict = field(default_factory=dict)
    # What to type in place of that to be refused. With none, its first write is made to fail.
    wrong: dict = field(default_factory=dict)
    # The route of its page, if opening its own address does not lead there.
    on: str = ""
    query: str = ""
    label: str = ""
    # Prepares the club. It may return values for the address, a "query", and "typed" for the form.
    scene: Callable = lambda scene: None
    # False for a form that writes nothing to the database, and sends nothing.
    acts: bool = True
    # True for one that first says what it will change in the schedule.
    asks: bool = False

    @property
    def can_be_refused(self):
        return self.acts or bool(self.wrong)


@dataclass(frozen=True)
class Upload:
    name: str
    content: bytes

    def opened(self):
        return SimpleUploadedFile(self.name, self.content)


def signed_out(scene):
    scene.client.logout()


def with_open_sign_up(scene):
    scene.client.logout()
    scene.settings.SIGNUP_OPEN = True


def with_email(scene):
    scene.settings.EMAIL_ENABLED = True


def with_mail_to_send(scene):
    mail_on(scene.settings)


def with_only_the_demo(scene):
    scene.client.logout()
    scene.monkeypatch.setattr("pitchleague.accounts.signup._has_real_account", lambda: False)
    return {"key": first_organiser_path().split("/")[-2]}


def with_a_reset_link(scene):
    scene.client.logout()
    owner = User.objects.get(pk=scene.owner.pk)
    token = default_token_generator.make_token(owner)
    return {"uidb64": urlsafe_base64_encode(str(owner.pk).encode()), "token": token}


def invited(scene):
    scene.client.force_login(User.objects.create_user("ida@example.org", PASSWORD, "Ida"))
    return {"key": scene.club.invitations.get().key}


def with_a_stop_link(scene):
    scene.client.logout()
    return {"key": scene.club.mailboxes.get().key}


def taking_sign_ups(scene):
    """Its three places go to a pair, a pair with a name in doubt, and two singles."""
    event = opened(start(scene.club, "knockout", (), name="Spring"), places=3)
    names = ("Ida & Jo", "Ann & Kit", "Lou", "Max", "Ned & Oz")
    scene.sign_ups = {each: join(event, each) for each in names}
    return {"competition": event.slug}


def with_the_sign_up_of(names):
    return lambda scene: taking_sign_ups(scene) | {"sign_up": scene.sign_ups[names].pk}


def with_a_sign_up_link(scene):
    scene.client.logout()
    return taking_sign_ups(scene) | {"key": scene.sign_ups["Ida & Jo"].key}


def with_someone_to_tell(scene):
    values = taking_sign_ups(scene)
    withdraw_sign_up(scene.sign_ups["Ida & Jo"])
    return values


def with_a_second_organiser(scene):
    user = User.objects.create_user("ida@example.org", PASSWORD, "Ida")
    return {
        "membership": scene.club.memberships.create(user=user, role=Membership.Role.ORGANISER).pk
    }


def with_a_spare_player(scene):
    spare = Player.objects.create(club=scene.club, name="Una")
    return {"player": spare.pk}


def with_a_duplicate(scene):
    return with_a_spare_player(scene) | {"typed": {"into": scene.values["player"]}}


def with_a_misspelt_pair(scene):
    [new] = add_entries(scene.league, [Roster(("Anne", "Kal"))], by=DESK)
    return {"entry": new.number, "typed": {"into": scene.league.entries.first().pk}}


def with_a_backup(scene):
    other, file = create_club("Moose", owner=scene.owner), io.BytesIO()
    write_archive(file, other)
    other.delete()
    return {"typed": {"file": Upload("moose.zip", file.getvalue())}}


def with_an_import(scene):
    choices = Choices(kind=Kind.ROSTER)
    done = import_file(Destination(scene.club, None), b"name\nUna", choices, name="u.csv", by=DESK)
    return {"batch": done.saved.pk}


def with_a_quick_game(scene):
    start = button_on(scene.client.get("/"), "new-game")
    scene.client.post(start.address, start.fields)
    return {"game_id": Game.objects.get(hosted=False).pk}


def with_a_finished_quick_game(scene):
    values = with_a_quick_game(scene)
    record_final(Game.objects.get(hosted=False), (11, 7), by=DESK)
    return values


def with_a_clash(scene):
    game = Game.objects.get(pk=scene.values["game_id"])
    hand = {"bidder": game.sides[1][0], "bid": 3, "taken": [0, 4]}
    record_line(game, hand, line_id=uuid4(), after=None, by=DESK)


def with_a_result_to_confirm(scene):
    update_competition(scene.league, name="Winter", asks_confirmation=True, archived=False, by=DESK)
    record_final(Game.objects.get(pk=scene.values["game_id"]), (11, 7), by=DESK)


def with_a_dispute(scene):
    with_a_result_to_confirm(scene)
    confirm_result(_match(scene, 1), agreed=False, by=DESK)


def with_a_withdrawal(scene):
    withdraw(scene.league.entries.get(number=1), by=DESK)


def with_a_tie(scene):
    values = scheduled_league(scene)
    for match in scene.other.stages.get().matches.filter(round__number=1):
        enter_score(match, [11, 7], by=DESK)
    return values


def with_a_tie_for_the_last_place(scene):
    values = scheduled_league(scene)
    add_playoffs(scene.other, by=DESK)
    return values


def with_a_substitute_to_seat(scene):
    return {"typed": {"absent": scene.values["player"]}}


def other(template, names, **answers):
    """A second competition, with nothing played."""

    def begin(scene):
        scene.other = start(scene.club, template, names, name="Other", **answers)
        return {"competition": "other"}

    return begin


fresh_league = other("weekly-league", pairs(4))
knockout = other("knockout", pairs(4))
open_play = other("open-play", people(4))


def with_a_day(scene):
    values, today = knockout(scene), tonights_date(scene.club)
    set_day(scene.other, date=today, starts_at=time(13), ends_at=time(17), tables=2, by=DESK)
    return values


def consolation(scene):
    values = knockout(scene)
    set_knockout(scene.other.stages.get(), KnockoutSettings(consolation="first_losers"), by=DESK)
    return values


def scheduled_league(scene):
    values = fresh_league(scene)
    scheduled(scene.other)
    return values


def with_a_night_called_off(scene):
    values = scheduled_league(scene)
    call_off(scene.other.nights.first(), by=DESK)
    return values


def with_an_open_seat(scene):
    values, night = fresh_league(scene), tonights_date(scene.club) + timedelta(days=1)
    scheduled(scene.other, night)
    scene.monkeypatch.setattr("django.conf.settings.EMAIL_ENABLED", True)
    scene.monkeypatch.setattr("django.conf.settings.PUBLIC_URL", "http://testserver")
    list_substitutes(scene.club, ["Sal", "Ted"])
    scene.other.nights.first().absences.create(player=scene.club.players.get(name="North 1"))
    decline(scene.other, night, scene.club.players.get(name="Ted"), by=DESK)
    return values


def with_someone_to_mark_away(scene):
    values = with_an_open_seat(scene)
    return values | {"typed": {"player": scene.club.players.get(name="South 1").pk}}


def with_a_personal_link(scene):
    with_an_open_seat(scene)
    scene.client.logout()
    return {"key": scene.club.players.get(name="South 1").links.create().key}


def pools_to_deal(scene):
    values = other("open-tournament", pairs(8), format="round_robin")(scene)
    set_table_count(scene.other, 2, by=DESK)
    return values


def social_night(scene):
    values = other("social-night", people(8))(scene)
    check_in(
        scene.other, tonights_date(scene.club), [entry.pk for entry in scene.other.entries.all()]
    )
    return values


def drawn_night(scene):
    values = social_night(scene)
    draw_round(scene.other.stages.get())
    return values


def with_a_leaver(scene):
    values = drawn_night(scene)
    seated = scene.other.entries.filter(sides__match__number=1)
    return values | {"typed": {"leaver": seated.first().number}}


def with_tonights_code(scene):
    drawn_night(scene)
    scene.client.logout()
    return {"typed": {"code": scene.other.nights.get().code}}


def with_a_removed_match(scene):
    values, stage = drawn_night(scene), scene.other.stages.get()
    [link] = open_games(stage.matches.first())
    take_back(stage, by=DESK)
    return values | {"game_id": link.game_id}


def with_an_open_game(scene):
    values, entries = open_play(scene), list(scene.other.entries.all())
    start_open_game(
        scene.other.stages.get(), tonights_date(scene.club), [entries[:2], entries[2:]], by=DESK
    )
    return values


def with_players_chosen(scene):
    open_play(scene)
    set_night_opened(scene.other.stages.get(), tonights_date(scene.club), opened=True, by=DESK)
    scene.client.logout()
    table_key, players = TableKey(scene.other.tables.get()), scene.other.entries.all()
    choice = Choice(table_state(table_key), 2, tuple(entry.pk for entry in players))
    return {"token": table_key.token, "query": choice.url}


def with_a_correction(scene):
    values, stage = other("progressive-party", people(8))(scene), scene.other.stages.get()
    head, second = draw_round(stage).matches.all()
    for match in (head, second):
        enter_score(match, [9, 4], by=DESK)
    draw_round(stage)
    enter_score(head, [4, 9], link=head.games.get(), by=DESK)
    return values


def with_a_departure(scene):
    values = with_a_leaver(scene)
    leave_table(scene.other.stages.get().matches.first(), **values.pop("typed"), by=DESK)
    return values


def with_last_nights_round(scene):
    stage = scene.league.stages.get()
    stage.rounds.filter(number=1).update(opened_on=tonights_date(scene.club) - timedelta(days=2))


def at_the_laptop(scene):
    become_a_laptop(scene.settings, scene.monkeypatch, scene.folder)
    sit_at_the_laptop(scene.client)


def locked_out_at_the_laptop(scene):
    scene.client.logout()
    at_the_laptop(scene)
    return {"typed": {"account": scene.owner.pk}}


def with_a_laptops_copy(scene):
    at_the_laptop(scene)
    return {"name": copy_database("daily").stem}


def with_an_outdated_poster(scene):
    at_the_laptop(scene)
    scene.client.get("/laptop/poster/")
    join_networks(scene.monkeypatch, {"wlan0": "192.168.1.6"})


def _match(scene, number):
    return Match.objects.get(stage__competition=scene.league, number=number)


_ACCOUNT = {"name": "Ida", "email": "ida@example.org", "password": NEW_PASSWORD}
_PASSWORDS = {"new_password1": NEW_PASSWORD, "new_password2": NEW_PASSWORD}
_ROSTER = {"file": Upload("names.csv", b"name\nUna")}
_NO_DAY = {"day": "1066-10-14"}


# By the name of the route that the form posts to.
def with_money_left(scene):
    scene.league.purse.prizes.all().delete()
    return {"typed": {"into": copy_competition(scene.league, "Next", by=DESK).pk}}


def with_a_pot_winner(scene):
    return {"typed": {"winner": scene.league.entries.first().pk}}


FORMS = {
    # Accounts
    "account": Form({"name": "Olivia"}, {"email": "olivia"}),
    "new-token": Form({"name": "Sheets"}, {"name": ""}),
    "revoke-token": Form(),
    "sign-in": Form(
        {"username": "olive@example.org", "password": PASSWORD}, {"password": "x"}, scene=signed_out
    ),
    "sign-out": Form(),
    "sign-up": Form(_ACCOUNT, {"password": "short"}, scene=with_open_sign_up),
    "first-organiser": Form(_ACCOUNT, {"password": "short"}, scene=with_only_the_demo),
    "change-password": Form({"old_password": PASSWORD, **_PASSWORDS}, {"old_password": "x"}),
    "forgotten-password": Form({"email": "olive@example.org"}, {"email": "x"}, scene=with_email),
    "reset-password": Form(_PASSWORDS, {"new_password2": "x"}, scene=with_a_reset_link),
    # A laptop
    "laptop-password": Form(
        {"password": NEW_PASSWORD}, {"password": "short"}, scene=locked_out_at_the_laptop
    ),
    "laptop-restore": Form(scene=with_a_laptops_copy),
    "laptop-forget-printed": Form(on="laptop", scene=with_an_outdated_poster, acts=False),
    # Games
    "new-game": Form(on="home", label="Start"),
    "pad-form": Form(
        {"final_0": 11, "final_1": 7}, {"final_0": 9}, query="?kind=final", label="Save"
    ),
    "game-review": Form(scene=with_a_clash),
    "game-confirm": Form(on="pad-form", scene=with_a_result_to_confirm),
    "game-next": Form(on="pad-form", scene=with_a_finished_quick_game),
    "game-share": Form(scene=with_a_quick_game),
    "game-revoke": Form(scene=with_a_quick_game),
    "night-code": Form({"table": 1}, {"table": 99}, scene=with_tonights_code),
    "chart": Form({"count": 8}, {"count": 1}, acts=False),
    "my-night": Form(wrong={"me": "nobody"}),
    # A club
    "new-club": Form({"name": "Moose"}, {"time_zone": ""}),
    "restore-club": Form(wrong={"file": Upload("x.zip", b"x")}, scene=with_a_backup),
    "safety-copy": Form(),
    "delete-copy": Form(),
    "invitation": Form(scene=invited),
    "club-manage": Form({"names": "Una\nVic"}, {"names": ""}),
    "edit-player": Form({"name": "Anne"}, {"email": "anne"}),
    "merge-player": Form(scene=with_a_duplicate),
    "remove-player": Form(scene=with_a_spare_player),
    "erase-player": Form(),
    "replace-link": Form(),
    "stop-mail": Form(scene=with_a_stop_link),
    "invite": Form(),
    "revoke-invitation": Form(),
    "remove-organiser": Form(scene=with_a_second_organiser),
    "hand-over": Form(scene=with_a_second_organiser),
    "club-settings": Form({"name": "Moose"}, {"name": ""}),
    "club-listing": Form(on="club-settings"),
    "revoke-private-link": Form(),
    "delete-club": Form({"name": "Elks"}, {"name": "Moose"}),
    "new-competition": Form({"name": "Spring", "names": "A & B\nC & D"}, {"skip": "soon"}),
    "house-rules-add": Form({"name": "Theirs"}, {"name": "Ours"}, query="?preset=smudge"),
    "house-rules-edit": Form({"name": "Theirs"}, {"name": ""}),
    "house-rules-delete": Form(),
    "rating-settings": Form({"spread": 77}, {"spread": 1}),
    "club-files": Form(_ROSTER, {"into": "+"}),
    "import-preview": Form(wrong={"year": "soon"}, query="?kind=roster&into=", label="Import"),
    "undo-import": Form(scene=with_an_import),
    # A competition
    "competition-files": Form(_ROSTER, {"file": Upload("empty.csv", b"")}),
    "manage-ties": Form(scene=with_a_tie),
    "manage-entries": Form({"names": "Ida & Jo"}, {"names": "Ann & Jo"}, asks=True),
    "divisions": Form({f"entry_{n}": "EW"[n % 2] for n in range(1, 5)}, scene=fresh_league),
    "manage-entry": Form({"team_name": "Aces"}, {"players": "Ann\nBea"}),
    "withdraw": Form(asks=True),
    "rejoin": Form(scene=with_a_withdrawal, asks=True),
    "merge-entry": Form(scene=with_a_misspelt_pair, asks=True),
    "replace-entry": Form({"players": "Ida\nJo"}, {"players": "Ida\nBea"}, asks=True),
    "remove-entry": Form(scene=fresh_league),
    "adjust": Form({"points": -2, "reason": "Late"}, {"points": "two"}),
    "remove-adjustment": Form(on="manage-entry"),
    "night-total": Form({"points": 12, "day": "2026-01-01"}, _NO_DAY),
    "remove-night-total": Form(on="manage-entry"),
    "manage-schedule": Form(wrong={"skip": "soon"}, scene=fresh_league),
    "move-round": Form({"day": "2026-01-07"}, _NO_DAY, scene=scheduled_league),
    "call-off": Form({"reason": "Snow"}, {"reason": "x" * 201}, scene=scheduled_league, asks=True),
    "put-back-on": Form(on="manage-schedule", scene=with_a_night_called_off, asks=True),
    "night-details": Form({"place": "The Legion"}, {"starts_at": "teatime"}),
    "finish-night": Form(),
    "about-club": Form({"place": "The Legion"}, {"starts_at": "teatime"}),
    "about-competition": Form({"contact": "Olive"}, {"starts_at": "teatime"}),
    "match-when-and-where": Form({"place": "Joe’s"}, {"starts_at": "teatime"}),
    "manage-messages": Form({"text": "Banquet soon"}, {"ends_on": "2001-01-01"}),
    "take-down-notice": Form(on="manage-messages"),
    "write-to-everyone": Form({"text": "Hello"}, {"subject": "x" * 201}, scene=with_mail_to_send),
    "manage-match": Form({"game-0-1-total_0": 11, "game-0-1-total_1": 7}, {"game-0-1-total_0": 9}),
    "whole-match": Form(
        {"game-0-1-total_0": 11, "game-0-1-total_1": 7},
        {"game-0-1-total_0": 9},
        scene=scheduled_league,
    ),
    "open-pad": Form(scene=scheduled_league),
    "forfeit": Form({"positions": 0}),
    "reset-match": Form(),
    "confirm-match": Form(scene=with_a_dispute),
    "postpone": Form({"day": "2026-01-08"}, _NO_DAY, scene=scheduled_league),
    "manage-settings": Form({"name": "Spring"}, {"name": ""}),
    "copy-competition": Form({"name": "Spring"}),
    "delete-competition": Form({"name": "Winter"}, {"name": "Spring"}),
    "pick-rules": Form({"rules": "smudge"}),
    "stage-rules": Form({"target": 15}, {"target": -1}),
    "match-length": Form({"games": 3}, {"games": 0}),
    "stage-ranking": Form(),
    "manage-race": Form({"enabled": ""}, {"places": 1}),
    # The night
    "check-in": Form(query=NIGHT),
    "check-out": Form(query=NIGHT),
    "walk-in": Form({"names": "Ida"}, scene=social_night),
    "substitute": Form({"name": "Ida"}, query=NIGHT, scene=with_a_substitute_to_seat),
    "leave-table": Form(wrong={"leaver": ""}, scene=with_a_leaver),
    "end-substitute": Form(query=NIGHT),
    "take-back-substitute": Form(query=NIGHT),
    "draw": Form({"table": [0, 1]}, {"table": []}, scene=social_night, acts=False),
    "publish-draw": Form(scene=social_night),
    "shuffle-draw": Form(scene=social_night),
    "take-back-draw": Form(scene=drawn_night),
    "run-round": Form(label="clock", scene=drawn_night),
    "let-stand": Form(query=NIGHT, scene=with_a_dispute),
    "night-options": Form({"minutes": 25}, {"minutes": 0}, scene=social_night),
    "pin": Form({"entry": 2, "table": 1}, {"table": 0}, scene=social_night),
    "move-table": Form({"from": 1, "to": 2}, {"from": 9}, scene=drawn_night),
    "start-open-game": Form({f"seat_{n}": n for n in range(1, 5)}, {"seat_4": 1}, scene=open_play),
    "open-night": Form(on="manage", scene=open_play),
    "free-table": Form(scene=with_players_chosen),
    "keep-draw": Form(on="manage", scene=with_a_correction),
    "take-back-leaving": Form(on="manage", scene=with_a_departure),
    "cancel-open-game": Form(scene=with_an_open_game),
    "slips": Form({"score_0": 11, "score_1": 7}, {"score_0": 9}, query=NIGHT),
    "table-cards": Form({"count": 9}, {"count": 0}),
    "revoke-code": Form(scene=drawn_night),
    "revoke-card": Form(),
    "manage-match-link": Form({"confirmed": "yes"}),
    "revoke-removed-link": Form(scene=with_a_removed_match),
    "play-on": Form(scene=with_last_nights_round),
    # Absences
    "personal-page": Form(scene=with_a_personal_link),
    "substitutes": Form({"name": "Sal"}, {"email": "sal"}),
    "unlist-substitute": Form(scene=with_an_open_seat),
    "absences": Form({"reminds": "on"}, scene=with_an_open_seat),
    "mark-away": Form(scene=with_someone_to_mark_away),
    "mark-coming": Form(scene=with_an_open_seat),
    "said-yes": Form(scene=with_an_open_seat),
    "said-no": Form(scene=with_an_open_seat),
    "forget-answer": Form(scene=with_an_open_seat),
    "ask-substitutes": Form(scene=with_an_open_seat),
    # Sign-up
    "sign-up-form": Form({"name_1": "Pia"}, {"email": "pia"}, scene=with_a_sign_up_link),
    "own-sign-up": Form(scene=with_a_sign_up_link),
    "sign-ups": Form({"places": 4}, {"places": 0}, scene=taking_sign_ups),
    "settle-sign-up": Form(wrong={"who_0": "new"}, scene=with_the_sign_up_of("Ann & Kit")),
    "settle-exact-sign-ups": Form(on="sign-ups", scene=taking_sign_ups),
    "pair-sign-up": Form(scene=with_the_sign_up_of("Lou")),
    "let-in-sign-up": Form(on="sign-ups", scene=taking_sign_ups),
    "sign-up-seen-to": Form(on="sign-ups", scene=with_someone_to_tell),
    "delete-sign-up": Form(),
    # Tournaments
    "plan-day": Form(
        {"starts_at": "13:00", "ends_at": "17:00", "tables": 2}, {"tables": 0}, scene=knockout
    ),
    "choose-plan": Form(on="plan-day", scene=with_a_day),
    "table-count": Form({"count": 3}, {"count": 0}, scene=knockout),
    "pause-tables": Form(scene=lambda scene: {"competition": "cup"}),
    "bracket-settings": Form({"final_games": 3}, {"game_minutes": 0}, scene=knockout),
    "consolation-bracket": Form({"out_1": "on"}, scene=consolation),
    "start-bracket": Form(wrong=_NO_DAY, scene=knockout),
    "playoffs": Form(scene=fresh_league),
    "bracket-seeds": Form({"seed_1": 9}, {"seed_1": 2}, scene=knockout),
    "decide-cut": Form({"through": [1, 2]}, {"through": [1]}, scene=with_a_tie_for_the_last_place),
    "order-seeds": Form(on="manage-bracket", scene=knockout),
    "draw-partners": Form({"names": "Ida\nJo"}, {"names": "Ida"}, scene=knockout),
    "deal-pools": Form(scene=pools_to_deal),
    # Fees
    "fee-settings": Form({"night_fee": "2"}, {"night_fee": "two"}),
    "fees-off": Form(on="fee-settings"),
    "fee-account": Form({"amount": "5"}, {"amount": "five"}),
    "own-fee": Form({"amount": "5"}),
    "fee-tick": Form(on="manage", query=NIGHT),
    "strike-out": Form(),
    "cash-line": Form({"amount": "5"}, {"amount": "five"}),
    "strike-line": Form(on="fees"),
    "carry-over": Form({"amount": "1"}, {"amount": "9999"}, scene=with_money_left),
    "add-prize": Form({"amount": "5"}, {"amount": "0"}),
    "named-prize": Form({"amount": "5"}, {"amount": "0"}),
    "remove-prize": Form(on="fees"),
    "pot-won": Form(wrong={"date": "2100-01-01"}, scene=with_a_pot_winner),
    "pay-prize": Form(on="fees"),
}
