"""A club with one of everything, and a working address for every route of the site."""

import re
from dataclasses import dataclass
from uuid import uuid4

from django.urls import get_resolver

from leagues.backups.services.deleting import Kind, take_safety_copy
from leagues.clubs.services.clubs import add_house_rules
from leagues.clubs.services.organisers import invite_organiser
from leagues.clubs.services.players import update_player
from leagues.competitions.services.entries import update_entry
from leagues.competitions.services.stages import adjust_points, set_night_total
from leagues.core.fields import LATEST
from leagues.core.rosters import Roster
from leagues.fees import books
from leagues.fees import services as fees
from leagues.files.exports.downloads import SAMPLES
from leagues.mail.services import mailbox_of
from leagues.matches.services.lineups import send_substitute
from leagues.matches.services.results import enter_score, open_games
from leagues.matches.services.rounds import open_round
from leagues.models import AbsenceSettings, Email, Import, Upload
from leagues.nights.services.leaving import TableBefore
from leagues.notices.services import post_notice
from leagues.ranking.prizes import Stake
from pitchleague.accounts.tokens import issue_token
from scoring.engine import PRESETS
from scoring.services import record_line
from scoring.services.access import admit
from tests.cast import DESK, FIRST_NIGHT, scheduled, start
from tests.leagues.knockouts.scenes import started

PARAMETER = re.compile(r"<(?:\w+:)?(\w+)>")
WRONG_KEY = "x" * 22


@dataclass(frozen=True)
class Furnished:
    # A value for each parameter that any route has. A route with a new one fails every walk.
    values: dict
    # What only organisers may read.
    secrets: tuple

    def address(self, route, **instead):
        values = self.values | _suited_to(route) | instead
        return "/" + PARAMETER.sub(lambda found: str(values[found[1]]), route)


def _suited_to(route):
    in_a_knockout = any(word in route for word in ("bracket", "consolation", "/plan/"))
    special = {"competition": "cup", "file_format": "svg"} if in_a_knockout else {}
    special |= {"file_format": "xlsx"} if "statement" in route else {}
    return special | ({"what": "roster"} if "<slug:competition>" not in route else {})


def routes(patterns=None, prefix=""):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        route = prefix + str(pattern.pattern)
        if hasattr(pattern, "url_patterns"):
            yield from routes(pattern.url_patterns, route)
        else:
            yield route


def furnish(club, league=None, in_the_cup=5):
    owner = club.memberships.get().user
    league = league or scheduled(start(club))
    stage, entry, night = league.stages.get(), league.entries.first(), league.nights.first()
    ann, cal = entry.players
    update_player(
        ann, name="Ann", email="ann@private.test", phone="555-0142", retired=False, by=DESK
    )
    send_substitute(night, cal, "Zoë", by=DESK)
    open_round(stage.rounds.first(), by=DESK)
    before = dict.fromkeys(TableBefore.model_fields) | {"night": str(FIRST_NIGHT), "match": 1}
    before |= {"sides": [], "last_lines": {}, "set_aside": []}
    stage.rounds.last().departures.create(leaver=entry, before=before)
    playing, played = stage.matches.all()[:2]
    enter_score(played, [11, -2], by=DESK)
    game = open_games(playing)[0].game
    hand = {"bidder": game.sides[0][0], "bid": 2, "taken": [3, 1]}
    record_line(game, hand, line_id=uuid4(), after=None, by=DESK)
    admit(game, "a phone", playing.table.key)
    adjustment = adjust_points(stage, entry, -1, "Late", by=DESK)
    set_night_total(stage, entry, FIRST_NIGHT, 9, by=DESK)
    stakes = {1: Stake(share=10_000)}
    terms = {"symbol": "$", "night_fee": 0, "stakes": stakes, "by": DESK}
    fees.set_fees(league, entry_fee=50_00, **terms)
    purse = fees.set_fees(league, entry_fee=73_19, starts=FIRST_NIGHT, **terms)
    renamed = league.entries.last()
    for team_name in ("For a day", renamed.team_name):
        update_entry(renamed, Roster(tuple(map(str, renamed.players)), team_name), by=DESK)
    fees.set_own_fee(purse, league.entries.last(), 0, by=DESK)
    fees.tick_paid(purse, entry, FIRST_NIGHT, paid=True, by=DESK)
    entry.payments.update(player=ann)
    line = books.add_cash_line(purse, "donation", 41_37, FIRST_NIGHT, "A quiet gift", by=DESK)
    prize = purse.named_prizes.create(kind="by_hand", name="Best pie", amount=1_00, winner=entry)
    started(club, in_the_cup, tables=2)
    invitation = invite_organiser(club, by=DESK)
    rules = add_house_rules(club, "Ours", PRESETS["smudge"].rules, preset="smudge", by=DESK)
    upload = Upload.objects.create(club=club, name="names.csv", content=b"name\nUna")
    batch = Import.objects.create(club=club, name="old.csv", fingerprints=[], made={}, changed=[])
    issue_token(owner, "tests")
    link, mailbox = ann.links.create(), mailbox_of(club, ann.email)
    mailing = club.mailings.create(competition=league, subject="For members’ eyes")
    Email.objects.create(mailing=mailing, player=ann, address=ann.email, state="refused")
    AbsenceSettings.objects.create(competition=league)
    last_night = league.nights.last()
    last_night.absences.create(player=ann)
    last_night.asks.create(player=club.players.get(name="Zoë"), state="declined")
    notice = post_notice(league, "Bring a dish", LATEST, by=DESK)
    held = league.sign_ups.create(step="held", email="sid@private.test", phone="555-0177")
    held.people.create(name="Sid Single")
    league.sign_ups.create(step="held").people.create(name="Sue Alone")
    league.sign_ups.create(step="entered").people.create(name="Cal", player=cal, entry=entry)
    take_safety_copy(club, Kind.REPLACED)
    night.refresh_from_db()
    values = {
        **dict.fromkeys(["entry", "stage", "match", "round", "table"], 1),
        **dict.fromkeys(["key", "token", "uidb64"], WRONG_KEY),
        "club": club.slug,
        "competition": league.slug,
        "night": FIRST_NIGHT,
        "game_id": game.pk,
        "player": ann.pk,
        "first": ann.pk,
        "second": cal.pk,
        "membership": club.memberships.get().pk,
        "invitation": invitation.pk,
        "house_rules": rules.pk,
        "adjustment": adjustment.pk,
        "total": entry.night_totals.get().pk,
        "payment": entry.payments.get().pk,
        "notice": notice.pk,
        "sign_up": held.pk,
        "line": line.pk,
        "prize": prize.pk,
        "upload": upload.pk,
        "copy": club.safety_copies.get().pk,
        "batch": batch.pk,
        "token_id": owner.api_tokens.first().pk,
        "page": "scoring",
        "picture": "phones",
        "preset": "four-point",
        "template": "weekly-league",
        "name": next(iter(SAMPLES)),
        "what": "standings",
        "file_format": "csv",
    }
    keys = (club.link_key, invitation.key, game.key, playing.key, playing.table.key)
    keys += (link.key, mailbox.key, mailing.subject)
    keys += (held.key, held.email, held.phone, str(held))
    return Furnished(
        values, (*keys, ann.email, ann.phone, "73.19", "41.37", line.note, prize.name, owner.email)
    )
