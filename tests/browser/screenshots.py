"""`make screenshots`: every picture in docs/images, from one made-up club's first season.

To add one, write a function under `@picture` that returns a `shot`. They run in this order, and
each finds the club as the one before left it. `pasting_pairs` makes pasting-pairs.png.
"""

from datetime import date, timedelta

import ifaddr
from django.db import transaction
from playwright.sync_api import expect

from leagues.competitions.services.attendance import check_in_everyone
from leagues.fees.books import add_cash_line
from leagues.fees.services import set_fees, tick_paid
from leagues.knockouts.services import start_bracket
from leagues.management.commands.demo import Players
from leagues.matches.services.results import confirm_result
from leagues.matches.services.rounds import close_round, open_round
from leagues.matches.services.table_queue import set_table_count
from leagues.models import Club, Competition, Match
from leagues.ranking.prizes import Stake
from pitchleague.accounts.signup import first_organiser_path
from pitchleague.help.pages import PICTURE_SCALE
from pitchleague.plumbing.hall import Hall, Visitors
from tests.browser.camera import save, shot, side_by_side
from tests.browser.pad import Pad
from tests.browser.pages import press
from tests.cast import DESK, start
from tests.conftest import PASSWORD

PAIRS = (
    *("Ada & Walt", "Bea & Otis", "Cora & Hank", "Dot & Lou", "Edie & Ray", "Faye & Gus"),
    *("Hattie & Vern", "Inez & Moe", "June & Sal", "Kit & Ned", "Lena & Omar", "Mae & Pete"),
    *("Rose & Theo", "Zoë & José"),
)
FIRST_NIGHT, WEEK, WEEKS_PLAYED = date(2026, 9, 8), timedelta(weeks=1), 6
TONIGHT = FIRST_NIGHT + WEEKS_PLAYED * WEEK
EVENING = 23  # In UTC. It is 7 p.m. at the club.
# As wide as the help's column, so that a picture's text is the size of the text around it.
LAPTOP, PHONE = {"width": 740, "height": 700}, {"width": 390, "height": 760}

PICTURES = {}


def picture(take):
    PICTURES[take.__name__.replace("_", "-") + ".png"] = take
    return take


class Season:
    def __init__(self, new_page, set_day):
        self.new_page, self.set_day = new_page, set_day
        self.laptop, self.phone = self.device(LAPTOP), self.device(PHONE)
        self.players = Players([name for pair in PAIRS for name in pair.split(" & ")], seed=1907)

    def device(self, viewport):
        place = {"locale": "en-US", "timezone_id": "America/New_York"}
        return self.new_page(viewport, device_scale_factor=PICTURE_SCALE, **place)

    @property
    def club(self):
        return Club.objects.get()

    @property
    def league(self):
        return Competition.objects.get(name="Tuesday League")

    @property
    def rounds(self):
        return list(self.league.stages.first().rounds.all())

    def open(self, address):
        self.laptop.goto(address)
        return self.laptop


@picture
def first_account(season):
    page = season.open(first_organiser_path())
    page.get_by_label("Your name").fill("Olive Marsh")
    page.get_by_label("Email").fill("olive@example.org")
    page.get_by_label("Password").fill(PASSWORD)
    return shot(page, "main h1", "main form")


@picture
def new_club(season):
    press(season.laptop, "Make my account")
    page = season.open("/clubs/new/")
    page.get_by_label("Club name").fill("Maple Street Pitch Club")
    return shot(page, "main h1", "main form")


@picture
def checklist(season):
    press(season.laptop, "Start the club")
    return shot(season.laptop, "header", ".checklist")


@picture
def new_league(season):
    return shot(season.open(season.club.url("choose-template")), "main h1", "main .grid")


@picture
def pasting_pairs(season):
    page = season.open(season.club.url("new-competition", "weekly-league"))
    page.get_by_label("Name", exact=True).fill("Tuesday League")
    page.get_by_label("Who plays").fill("\n".join(PAIRS))
    page.get_by_label("Who plays").evaluate("(list) => { list.scrollTop = 0; }")
    return shot(page, "main h1", "main form section")


@picture
def game_and_dates(season):
    page = season.laptop
    page.get_by_label("Play to").fill("21")
    page.get_by_label("First night").fill(str(FIRST_NIGHT))
    page.get_by_label("How many make the playoffs").fill("4")
    return shot(page, "main form section + section", "main form > button")


@picture
def ready_to_print(season):
    press(season.laptop, "Create")
    return shot(season.laptop, ".checklist")


@picture
def schedule(season):
    page = season.open(season.league.url("manage-schedule"))
    return shot(page, "header", "section:has(h2:has-text('Round 1'))")


@picture
def table_cards(season):
    return shot(season.open(season.league.url("table-cards")), "main .heading", "main .columns")


@picture
def hall_address(season):
    visitors = Visitors()
    for phone in range(20, 27):
        visitors.see(f"192.168.1.{phone}").result()
    return shot(season.open("/laptop/"), "main h1", "main [data-poll]")


@transaction.atomic  # Standings and ratings are then worked out once, at the end.
def play_until_tonight(season):
    stakes = {1: Stake(share=50_00), 2: Stake(share=30_00)}
    fees = {"symbol": "$", "entry_fee": 20_00, "night_fee": 4_00, "stakes": stakes}
    purse = set_fees(season.league, **fees, by=DESK)
    for week, round_ in enumerate(season.rounds[: WEEKS_PLAYED + 1]):
        night = FIRST_NIGHT + week * WEEK
        season.set_day(night, EVENING)
        check_in_everyone(round_.stage, night)
        open_round(round_, by=DESK)
        for entry in season.league.entries.all():
            if night < TONIGHT or entry.number % 5:
                tick_paid(purse, entry, night, paid=True, by=DESK)
        shares = (0.6, 1, 0.4, 0.8, 1, 0.3, 0.5) if night == TONIGHT else [1] * 7
        for match, share in zip(round_.matches.all(), shares, strict=True):
            season.players.play(match, share)
        if night < TONIGHT:
            close_round(round_, by=DESK)
    add_cash_line(purse, "cards", -18_50, FIRST_NIGHT, "New cards", by=DESK)


@picture
def desk(season):
    play_until_tonight(season)
    return shot(season.open(season.league.url("manage")), "header", "main .live")


@picture
def pad(season):
    match = season.rounds[WEEKS_PLAYED].matches.first()
    scorer = Pad(season.phone, f"/t/{match.table.key}/")
    ours, theirs = (side.entries.get().name for side in match.sides.all())
    bidding = shot(season.phone, height=PHONE["height"])
    scorer.tap(ours.split()[0], 3)
    scorer.tap(theirs, group="Low")
    season.pad = shot(season.phone, height=PHONE["height"])
    return side_by_side(bidding, season.pad)


@picture
def standings(season):
    page = season.device(LAPTOP)
    page.goto(season.league.get_absolute_url())
    return shot(page, "header", "main table")


@picture
def phones(season):
    shots, edie = [season.pad], season.club.players.get(name="Edie")
    for address in (season.league.get_absolute_url(), season.club.url("player", edie.pk)):
        season.phone.goto(address)
        shots.append(shot(season.phone, height=PHONE["height"]))
    return side_by_side(*shots)


@picture
def correcting_a_score(season):
    match = season.rounds[WEEKS_PLAYED - 1].matches.first()
    page = season.open(season.league.url("manage-match", 1, match.number))
    return shot(page, "main h1", "main > .actions:last-of-type")


@picture
def calling_off(season):
    page = season.open(season.league.url("call-off", TONIGHT + WEEK))
    page.get_by_label("Reason").fill("The hall’s heating is broken")
    return shot(page, "main form")


@picture
def fees(season):
    page = season.open(season.league.url("fees"))
    return shot(page, "main .heading", "section:has(h2:text-is('Balance'))")


@picture
def bracket(season):
    cup = start(season.club, "knockout", PAIRS[:13], name="Fall Cup", format="double_elimination")
    stage = cup.stages.get()
    set_table_count(cup, 4, by=DESK)
    start_bracket(stage, day=TONIGHT, by=DESK)
    while match := stage.matches.filter(status=Match.Status.READY).exclude(table=None).first():
        season.players.finish(match)
        confirm_result(match, by=DESK)
    page = season.device({"width": 1280, "height": 700})
    page.goto(cup.get_absolute_url())
    expect(page.locator("main")).to_contain_text("Champion")
    return shot(page, "main h1", "main .drawing")


def test_take_every_picture(new_page, set_day, settings, monkeypatch, tmp_path):
    """It is a test to have their server, browser, fixed clock and seeded luck."""
    wifi = ifaddr.Adapter("Wi-Fi", "Wi-Fi", [ifaddr.IP("192.168.1.5", 24, "Wi-Fi")])
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: [wifi])
    settings.HALL, settings.DATA_DIR = Hall("0.0.0.0", 8000), tmp_path
    set_day(FIRST_NIGHT - WEEK, EVENING)
    season = Season(new_page, set_day)
    for name, take in PICTURES.items():
        save(take(season), name)
