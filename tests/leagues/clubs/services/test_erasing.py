import re
from datetime import date
from uuid import uuid4

import pytest
from django.urls import reverse

from leagues.backups.archive.contents import TABLES
from leagues.clubs.services.erasing import erase_player, matches_to_decide
from leagues.clubs.services.players import update_player
from leagues.competitions.services.stages import adjust_points
from leagues.matches.services.results import enter_score, open_games
from leagues.models import Import
from scoring.models import Hand
from scoring.services import record_line
from tests.cast import DESK, meeting, scheduled, start


def offered(player):
    return {f"{m.before}[{m.found}]{m.after}": m.likely for m in matches_to_decide(player)}


def erase_everywhere(player):
    erase_player(player, replace=[match.id for match in matches_to_decide(player)], by=DESK)


def everything(club):
    tables = (table for table in TABLES if table.club)
    return str([list(t.model.objects.filter(**{t.club: club.pk}).values()) for t in tables])


def deduct(competition, reason, number=1):
    entry = competition.entries.get(number=number)
    return adjust_points(competition.stages.first(), entry, -1, reason, by=DESK)


def test_erasing_every_match_leaves_the_results_and_no_trace_in_any_table(club):
    names = ["Zarkov's Aces: Quinton Zarkov & Cal", "Bea & Dov", "Eve & Fay"]
    league = scheduled(start(club, names=names))
    quentin = club.players.get(name="Quinton Zarkov")
    details = {"email": "qz@example.org", "phone": "555-0142", "retired": False}
    update_player(quentin, name="Quentin Zarkov", **details, by=DESK)
    played = enter_score(meeting(league, "Zarkov's Aces", "Bea & Dov"), [11, 4], by=DESK)
    deduct(league, "quentin zarkov warned")
    deduct(league, "ZÁRKOV, Quinton: ring 555-0142 or QZ@example.org", number=2)
    undo = [["leagues.Player", quentin.pk, {"email": "old@zarkov.test"}, {}]]
    Import.objects.create(club=club, name="zarkovs_2.csv", fingerprints=[], made={}, changed=undo)

    erase_everywhere(quentin)

    assert re.findall("(?i)z.rkov|quentin|quinton|qz@|555-0142", everything(club)) == []
    assert league.entries.get(number=1).name == "Former player 1's Aces"
    assert league.stages.first().adjustments.first().reason == "Former player 1 warned"
    played.game.refresh_from_db()
    assert played.game.finished
    assert ["Former player 1", "Cal"] in played.game.sides


def test_erasing_reaches_the_notes_on_any_score_sheet(club, league, client):
    match = meeting(league, "Bea & Dov", "Eve & Fay")
    [link] = open_games(match)
    first, penalty = uuid4(), {"adjust": [-1, 0], "note": "Ann saw Annie renege"}
    record_line(link.game, penalty, line_id=first, after=None, by=DESK)
    longest = {"correct": str(first), "line": penalty | {"note": "Ann! " * 100}}
    record_line(link.game, longest, line_id=uuid4(), after=first, by=DESK)
    enter_score(match, [40, 2], overrule_note="Ann kept score", by=DESK)
    assert "Ann kept score" in client.get(link.game.get_absolute_url()).text

    erase_everywhere(club.players.get(name="Ann"))

    page = client.get(link.game.get_absolute_url()).text
    assert "Former player 1 kept score" in page
    assert "Former player 1 saw Annie renege" in page
    assert not re.search(r"Ann\b", str(list(Hand.objects.values_list("line"))))


def test_dates_words_and_other_people_are_left_out_or_not_suggested(club):
    league = scheduled(start(club, names=["May & Cal", "May Lee & Dov"]), date(2026, 5, 5))
    assert "May 5, 2026" in str(list(club.changes.values()))
    deduct(league, "Cal may not deal on May 12; May Lee saw it", number=2)

    assert offered(club.players.get(name="May")) == {
        f"{points}{text}; May Lee saw it": False
        for points in ("", "-1 ")
        for text in ("Cal [may] not deal on May 12", "Cal may not deal on [May] 12")
    }
    erase_everywhere(club.players.get(name="May"))
    assert "May 5, 2026" in str(list(club.changes.values()))


def test_the_page_changes_only_what_was_shown_and_ticked(club, league, desk):
    ticked, unticked = deduct(league, "Ann was <late>"), deduct(league, "At St Ann hall", number=2)
    ann = club.players.get(name="Ann")
    address = reverse("erase-player", args=[club.slug, ann.pk])

    def answer(page):
        matches = page.context["matches"]
        chosen = [match.id for match in matches if "late" in match.after]
        return {"shown": " ".join(match.id for match in matches), "replace": chosen}

    page = desk.get(address)
    assert "<mark><b>Ann</b></mark> was &lt;late&gt;" in page.text
    deduct(league, "Ann again")
    page = desk.post(address, answer(page))
    assert "Nobody was erased" in page.text
    assert "</mark> again" in page.text
    hall = {match.id for match in page.context["matches"] if "hall" in match.after}
    assert hall.isdisjoint(page.context["ticked"])

    for _ in range(2):
        desk.post(address, answer(page))

    for row in (ann, ticked, unticked):
        row.refresh_from_db()
    assert ann.name == "Former player 1"
    assert (ticked.reason, unticked.reason) == ("Former player 1 was <late>", "At St Ann hall")


@pytest.mark.parametrize(("decision", "reason"), [("replace", "Former player 1"), ("keep", "Ann")])
def test_the_api_wants_the_owners_word_on_each_match(
    club, league, owner, make_user, api_as, decision, reason
):
    adjustment, organiser = deduct(league, "Ann"), make_user("Otto")
    club.memberships.create(user=organiser)
    address = f"/api/v1/clubs/elks/players/{club.players.get(name='Ann').pk}/erasure/"
    api = api_as(owner)
    ids = [match["id"] for match in api.get(address).json()["matches"]]

    assert api_as(organiser).get(address).status_code == 403
    assert api.post(address, {decision: ids[1:]}).json()["error"]["code"] == "conflict"
    assert api.post(address, {"keep": ids, "replace": ids}).status_code == 400
    assert api.post(address, {decision: ids}).json()["name"] == "Former player 1"
    adjustment.refresh_from_db()
    assert adjustment.reason == reason
