"""Absences and seats with no email at all."""

from datetime import timedelta

import pytest

from leagues.absences import services
from leagues.absences.queries import free_substitutes
from leagues.absences.rolls import roll_of
from leagues.backups.services.deleting import delete_club
from leagues.backups.services.restoring import restore_upload
from leagues.clubs.services.erasing import erase_player, matches_to_decide
from leagues.clubs.services.players import merge_players, update_player
from leagues.competitions.services.attendance import check_in, check_in_everyone, ticks
from leagues.competitions.services.entries import update_entry, withdraw
from leagues.competitions.services.nights import call_off
from leagues.competitions.services.schedule import Plan, make_schedule
from leagues.core.rosters import Roster
from leagues.mail.links import personal_path
from leagues.matches.services.lineups import cancel_substitute, send_substitute
from leagues.matches.services.results import enter_score, open_games
from leagues.matches.table_queue import load_queue
from leagues.models import Absence, Ask, Competition
from leagues.nights.services.draws import draw_next_round
from scoring.engine import Refusal
from tests.cast import DESK, FIRST_NIGHT, entry, pairs, scheduled, start
from tests.leagues.absences.scenes import SECOND_NIGHT, away, player, says, seat, seats, swept
from tests.leagues.backups.test_archive import archive_of
from tests.leagues.knockouts.scenes import started
from tests.leagues.nights.scenes import people
from tests.leagues.scores import play_hand

API = "/api/v1/clubs/elks/competitions/winter/"
NIGHT = f"{API}nights/{FIRST_NIGHT}/"


def free(league, day=FIRST_NIGHT):
    return [each.player.name for each in free_substitutes(roll_of(league, day))]


def match_of(league, name, day=FIRST_NIGHT):
    matches = league.nights.get(date=day).matches
    return matches.get(sides__entries__roster__player__name=name)


def on_the_pad(match):
    return {name for link in open_games(match) for side in link.game.sides for name in side}


def test_the_organiser_answers_for_everyone_and_the_desk_and_pad_know(league, desk):
    def press(route, name, **more):
        form = {"night": FIRST_NIGHT, "player": player(name).pk, **more}
        return desk.post(league.url(route), form, follow=True).text

    page = press("mark-away", "Ann")
    assert 'href="tel:555-0100"' in page
    assert "Find a substitute" in desk.get(league.url("manage")).text
    assert ticks(league, FIRST_NIGHT) == {entry(league, "Ann & Cal").pk: False}

    press("said-no", "Sal")
    assert free(league) == ["Ted", "Una", "Vic", "Wes", "Xia", "Sal"]
    press("said-yes", "Ted", absent=player("Ann").pk)

    assert "Find a substitute" not in desk.get(league.url("manage")).text
    assert ticks(league, FIRST_NIGHT) == {}
    assert {"Ted", "Ann"} & on_the_pad(match_of(league, "Ann")) == {"Ted"}
    assert "is filled" in press("said-yes", "Una", absent=player("Ann").pk)

    press("said-no", "Ted")
    assert seats(league) == {"Ann": "open"}
    press("mark-coming", "Ann")
    assert seats(league) == {}
    assert "Ann" in on_the_pad(match_of(league, "Ann"))


def test_the_api_does_the_same_and_only_for_organisers(league, api, api_as, owner):
    ours, ann, sal = api_as(owner), player("Ann").pk, player("Sal").pk

    assert [ours.put(f"{NIGHT}absences/{ann}/").json()["seat"] for _ in "12"] == ["open"] * 2
    assert ours.get(f"{NIGHT}free/").json()["results"][0]["phone"] == "555-0100"
    assert "sends no email" in ours.put(f"{NIGHT}asking/").text
    assert ours.put(f"{NIGHT}answers/{sal}/", {"yes": True}).status_code == 204
    [listed] = ours.get(f"{NIGHT}absences/").json()["results"]
    assert (listed["player"]["name"], listed["substitute"]["name"]) == ("Ann", "Sal")
    for address in (f"{NIGHT}absences/", f"{NIGHT}free/", "/api/v1/clubs/elks/substitutes/"):
        assert api.get(address).status_code == 401
    assert ours.put(f"{API}nights/2026-01-07/absences/{ann}/").status_code == 404
    assert ours.put(f"{NIGHT}absences/{sal}/").status_code == 400
    assert ours.delete(f"{NIGHT}absences/{ann}/").status_code == 204
    assert ours.get(f"{NIGHT}absences/").json()["results"] == []


def test_the_public_learns_of_nothing_before_the_night(league, client, set_day):
    pages = [
        league.url("match", 1, match_of(league, "Ann").number),
        *map(league.url, ("schedule", "tv", "print-seating", "print-slips", "my-night")),
        f"{NIGHT}substitutes/",
    ]
    client.post(league.url("my-night"), {"me": f"player-{player('Cal').stable_id}"})

    def telling():
        texts = {page: client.get(page).text for page in pages}
        return [p for p, text in texts.items() if "for Ann" in text or '"absent"' in text]

    away(league, "Ann")
    assert "away" not in client.get(league.url("my-night")).text.lower()
    seat(league, "Sal")
    assert telling() == []
    set_day(FIRST_NIGHT)
    assert len(telling()) >= 4


def test_whoever_has_sat_in_least_and_longest_ago_comes_first(league):
    for name, absent, day in [("Sal", "Ann", SECOND_NIGHT), ("Ted", "Bea", FIRST_NIGHT)]:
        away(league, absent, day)
        seat(league, name, day=day)

    third = SECOND_NIGHT + timedelta(days=7)
    assert free(league, third) == ["Una", "Vic", "Wes", "Xia", "Ted", "Sal"]
    assert "Ted" not in free(league)


def test_nobody_is_free_who_plays_or_is_away_in_another_competition_that_date(club, league):
    other = scheduled(start(club, names=["Sal & Ted", "Yan & Zed"], name="Other"))
    away(other, "Ted")
    seat(other, "Una")
    away(league, "Ann")

    assert free(league) == ["Vic", "Wes", "Xia"]
    assert free(league, SECOND_NIGHT)[:2] == ["Sal", "Ted"]
    with pytest.raises(Refusal, match="already playing"):
        seat(league, "Una")


def test_an_absence_stays_on_its_date_when_the_schedule_moves(league):
    away(league, "Ann")
    away(league, "Bea", SECOND_NIGHT)
    seat(league, "Sal")

    call_off(league.nights.first(), by=DESK)

    assert (seats(league), seats(league, SECOND_NIGHT)) == ({"Ann": "none"}, {"Bea": "open"})
    assert "Ann" in on_the_pad(match_of(league, "Ann", SECOND_NIGHT))


def test_a_substitute_who_loses_their_bye_gives_up_the_seat(club, league):
    odd = scheduled(start(club, names=pairs(3), name="Odd"))
    first, second = (set(roll_of(odd, day).places) for day in (FIRST_NIGHT, SECOND_NIGHT))
    idle, absent = (min(each.name for each in those) for those in (first - second, first & second))
    away(odd, absent, SECOND_NIGHT)
    seat(odd, idle, day=SECOND_NIGHT)

    call_off(odd.nights.first(), by=DESK)
    swept()

    assert seats(odd, SECOND_NIGHT) == {absent: "open"}


def test_with_no_email_the_organiser_is_shown_whom_to_tell(league, desk):
    def press(route, name, day):
        form = {"night": day, "player": player(name).pk}
        return desk.post(league.url(route), form, follow=True).text

    for day in (FIRST_NIGHT, SECOND_NIGHT):
        away(league, "Ann", day)
        seat(league, "Sal", day=day)
    call_off(league.nights.first(), by=DESK)
    swept()

    page = press("mark-coming", "Ann", SECOND_NIGHT)

    assert "Ann is coming. Tell Sal 555-0100" in page
    assert "Tell Sal</span>" in page
    assert "Told them" in desk.get(league.url("absences"), {"night": FIRST_NIGHT}).text
    assert "Tell Sal" not in press("said-no", "Sal", FIRST_NIGHT)
    assert not Ask.objects.filter(state=Ask.State.DECLINED).exists()


def test_a_postponed_match_frees_its_substitute_for_another_seat(league, api_as, owner):
    match = match_of(league, "Ann")
    other = next(name for name in ("Bea", "Eve") if match_of(league, name) != match)
    away(league, "Ann")
    away(league, other)
    seat(league, "Sal", "Ann")

    api_as(owner).patch(f"{API}stages/1/matches/{match.number}/", {"date": "2026-01-08"})
    seat(league, "Sal")

    assert seats(league) == {"Ann": "none", other: "Sal"}
    assert league.nights.first().substitutions.count() == 1


@pytest.mark.parametrize("change", ["withdrawal", "new partner"])
def test_a_seat_closes_when_its_player_leaves(league, change):
    away(league, "Ann")

    if change == "withdrawal":
        withdraw(entry(league, "Ann & Cal"), by=DESK)
    else:
        update_entry(entry(league, "Ann & Cal"), Roster(("Ida", "Cal")), by=DESK)

    assert seats(league) == {"Ann": "none"}


def test_the_draw_leaves_out_whoever_has_no_substitute(club, league, set_day):
    party = start(club, "social-night", names := people(10), name="Party")
    for name in names[:3]:
        away(party, name)
    seat(party, "Sal", names[0])
    set_day(FIRST_NIGHT)

    check_in_everyone(stage := party.stages.get(), FIRST_NIGHT)
    matches = draw_next_round(stage, FIRST_NIGHT, by=DESK).matches.all()

    assert set().union(*map(on_the_pad, matches)) == {"Sal", *names[3:]}
    check_in(party, FIRST_NIGHT, [entry(party, names[1]).pk])
    assert seats(party) == {names[0]: "Sal", names[2]: "open"}


def test_the_table_queue_waits_for_a_substitute(club, league, set_day):
    set_day(FIRST_NIGHT)
    started(club, 4, tables=2)
    cup = Competition.objects.get(slug="cup")
    first = cup.entries.first()

    away(cup, first.players[0].name)
    assert load_queue(cup.pk).away == {first.pk}
    seat(cup, "Sal")
    assert load_queue(cup.pk).away == set()


def test_a_reserve_opens_no_seat_and_is_offered_first(club, league, desk, set_day):
    names = ["Aces: A1 & A2 & A3 & A4 & A5 & A6", "Jacks: J1 & J2 & J3 & J4"]
    teams = start(club, names=names, name="Teams", entry_kind="team")
    make_schedule(teams.stages.first(), Plan(first_night=FIRST_NIGHT), by=DESK)
    away(teams, "A6")
    assert (seats(teams), ticks(teams, FIRST_NIGHT)) == ({"A6": "none"}, {})
    away(teams, "A4")

    [(_, choices), _] = desk.get(teams.url("absences")).context["rows"]

    assert [each.name for each in choices[:2]] == ["A5", "Sal"]
    seat(teams, "A5")
    assert {"A4", "A5"} & on_the_pad(match_of(teams, "A1")) == {"A5"}
    set_day(FIRST_NIGHT)
    away(teams, "A5")
    assert seats(teams)["A4"] == "open"
    assert "A5" not in on_the_pad(match_of(teams, "A1"))


def test_once_play_has_begun_only_the_desk_changes_a_seat(league, client, set_day):
    away(league, "Ann")
    seat(league, "Sal")
    set_day(FIRST_NIGHT)
    enter_score(match_of(league, "Ann"), [11, 7], by=DESK)

    assert "Nothing was changed" in says(client, league, "Sal", "drop")
    with pytest.raises(Refusal, match="Play has begun"):
        services.mark_coming(league, FIRST_NIGHT, player("Ann"), by=DESK)
    cancel_substitute(league.nights.first().substitutions.get(), by=DESK)
    assert seats(league) == {}


def test_a_night_can_be_answered_for_until_five_in_the_morning(league, set_day):
    set_day(FIRST_NIGHT + timedelta(days=1), 4)
    away(league, "Ann")
    set_day(FIRST_NIGHT + timedelta(days=1), 5)
    with pytest.raises(Refusal, match="is over"):
        away(league, "Bea")


def test_a_link_answers_only_what_its_page_offers(league, client, outsider):
    theirs = scheduled(start(outsider.memberships.get().club, names=["W & X", "Y & Z"], name="Far"))
    assert "down as away" in says(client, league, "Ann", "away")

    assert "Nothing was changed" in says(client, league, "Sal", "yes")
    assert "Nothing was changed" in says(client, league, "Bea", "away", "2026-01-07")
    assert "could not be read" in says(client, league, "Bea", "away", "soon")
    says(client, theirs, "Ann", "away")
    assert "Ann" not in client.get(personal_path(player("Cal"))).text
    assert Absence.objects.count() == 1

    seat(league, "Sal")
    Competition.objects.update(contact="Olive, 555-0199")
    page = says(client, league, "Ann", "back")
    assert ("tell an organiser" in page, page.count("555-0199")) == (True, 1)
    says(client, league, "Sal", "drop")
    assert "You are expected" in says(client, league, "Ann", "back")


def test_a_link_makes_only_so_many_changes_in_a_day(league, client, monkeypatch):
    monkeypatch.setattr("leagues.absences.answers.MOST_A_DAY", 2)

    pages = [says(client, league, "Ann", answer) for answer in ("away", "back", "away")]

    assert ["too many changes" in page for page in pages] == [False, False, True]


def test_adding_a_namesake_changes_nobodys_number(club, league):
    with pytest.raises(Refusal, match="other details"):
        services.add_substitute(club, "sal", "555-0199", by=DESK)

    assert services.add_substitute(club, "Ann", "555-0142", by=DESK).phone == "555-0142"


def test_merging_and_erasing_reach_absences(club, league):
    def erase(name):
        erase_player(player(name), keep=[m.id for m in matches_to_decide(player(name))], by=DESK)

    away(league, "Ann")
    for name in ("Sal", "Ted"):
        services.decline(league, FIRST_NIGHT, player(name), by=DESK)
    merge_players(player("Sal"), into=player("Ted"), by=DESK)
    merge_players(player("Ann"), into=club.players.create(name="Anne"), by=DESK)
    merge_players(player("Una"), into=club.players.create(name="Oona"), by=DESK)
    assert free(league) == ["Oona", "Vic", "Wes", "Xia", "Ted"]
    seat(league, "Oona")

    erase("Oona")
    assert seats(league) == {"Anne": "open"}
    erase("Anne")
    erase("Ted")
    assert (Absence.objects.count(), Ask.objects.count()) == (0, 0)


@pytest.mark.parametrize("how", ["erased", "retired"])
@pytest.mark.parametrize("has_played", [False, True])
def test_a_substitute_who_leaves_the_club_keeps_only_a_seat_that_they_played_in(
    league, set_day, how, has_played
):
    set_day(FIRST_NIGHT)
    away(league, "Ann")
    seat(league, "Sal")
    send_substitute(league.nights.get(date=SECOND_NIGHT), player("Bea"), "Sal", by=DESK)
    check_in(league, FIRST_NIGHT, [entry(league, "Ann & Cal").pk])
    sal, match = player("Sal"), match_of(league, "Ann")
    (play_hand if has_played else open_games)(match)

    if how == "erased":
        erase_player(sal, keep=[each.id for each in matches_to_decide(sal)], by=DESK)
    else:
        update_player(sal, name="Sal", email="", phone="", retired=True, by=DESK)

    assert seats(league) == {"Ann": sal.name if has_played else "open"}
    assert seats(league, SECOND_NIGHT) == {"Bea": "open"}
    assert (sal.name in on_the_pad(match)) is has_played
    assert ticks(league, FIRST_NIGHT) == {entry(league, "Ann & Cal").pk: has_played}


def test_it_is_all_in_the_backup(club, league, owner):
    away(league, "Ann")
    services.decline(league, FIRST_NIGHT, player("Sal"), by=DESK)
    backup = archive_of(club)
    delete_club(club)

    restore_upload(backup, owner=owner, replace=False)

    league = Competition.objects.get()
    assert (seats(league), free(league)[-1]) == ({"Ann": "open"}, "Sal")
