"""Two spellings of one entry, each with results of its own, become one."""

from datetime import timedelta

import pytest

from leagues.competitions.services.entries import withdraw
from leagues.competitions.services.merging import merge_entries, merge_players_and_entries
from leagues.competitions.services.stages import adjust_points, set_night_total
from leagues.files.reading.choices import Missing
from leagues.files.services.undoing import undo_import
from leagues.matches.queries import list_matches
from leagues.models import Entry
from scoring.engine import Refusal
from tests.cast import DESK, FIRST_NIGHT, entry, scheduled, start
from tests.leagues.files.services.scenes import HEADINGS, effects, load, new, preview, table
from tests.leagues.files.services.test_scheduling import assert_whole, own_season, week
from tests.leagues.sign_ups.scenes import join, opened, states

TEAMS = ["Aces", "Kings", "Queens", "Jacks", "Tens", "Nines"]


def misspelt(text, name, spelling):
    """In the last row that has it."""
    return spelling.join(text.rsplit(name, 1))


def played(league):
    """Its results and their rounds, the byes so far, and the last night."""
    matches = list_matches(league.stages.get().matches.all())
    past = [m for m in matches if m.night < week(3)]
    rows = sorted((m.night, m.round, m.status, sorted(s.name for s in m.sides)) for m in past)
    return rows, max(m.night for m in matches), sorted(table(league, "won", "played"))


@pytest.mark.parametrize(
    ("count", "is_drawn", "mended"),
    [
        (6, True, False),
        (5, False, True),
        *(pytest.param(n, n % 2, False, marks=pytest.mark.drill) for n in (5, 6)),
    ],
)
def test_the_season_is_as_if_the_name_had_been_right(club, set_day, count, is_drawn, mended):
    set_day(week(3) - timedelta(days=2))
    names, leagues = TEAMS[:count], []
    text = own_season(names, 3)
    for name, sheet in (("Right", text), ("Wrong", misspelt(text, "Aces", "Acez"))):
        where = new(club, name, meetings=1)
        if is_drawn:
            where = scheduled(start(club, names=[f"{team}:" for team in names], name=name))
        leagues.append(load(where, sheet).competition)
    right, wrong = leagues

    if mended:
        load(wrong, sheet := text, missing=Missing.REMOVE)
    else:
        merge_entries(entry(wrong, "Acez"), into=entry(wrong, "Aces"), by=DESK)

    assert not wrong.entries.filter(name="Acez").exists()
    assert played(wrong) == played(right)
    assert_whole(wrong, names)
    assert set(effects(preview(wrong, sheet))) == {"already"}
    for batch in wrong.imports.all():
        undo_import(batch, by=DESK)
    assert not club.competitions.filter(name="Wrong", games__counted=True).exists()


def test_two_results_in_one_round_get_a_round_each(club, set_day):
    set_day(week(0))
    rows = f"{week(0)},Aces,11,Kings,7\n{week(0)},Acez,11,Jacks,2"
    league = load(new(club, meetings=1), HEADINGS + rows).competition
    withdraw(entry(league, "Acez"), by=DESK)

    merge_entries(entry(league, "Acez"), into=entry(league, "Aces"), by=DESK)

    assert_whole(league, ["Aces", "Kings", "Jacks"])
    assert sorted(table(league, "won")) == [("Aces", 2), ("Jacks", 0), ("Kings", 0)]


def test_a_printed_fixture_list_keeps_its_matches(club, set_day):
    set_day(week(0))
    rows = f"{week(0)},Aces,,Kings,\n{week(1)},Acez,,Jacks,\n{week(2)},Kings,,Tens,"
    league = load(new(club), HEADINGS + rows).competition
    load(league, f"{HEADINGS}{week(0)},Acez,11,Kings,7")

    merge_entries(entry(league, "Acez"), into=entry(league, "Aces"), by=DESK)

    assert played(league)[0] == [
        (week(0), 1, "finished", ["Aces", "Kings"]),
        (week(1), 2, "ready", ["Aces", "Jacks"]),
        (week(2), 3, "ready", ["Kings", "Tens"]),
    ]


def test_merging_a_player_says_first_that_their_pair_merges_too(desk, league, set_day):
    set_day(week(0))
    load(league, f"{HEADINGS}{week(0)},Kal & Anne,11,Eve & Fay,7")
    anne, ann, kal, cal = (league.club.players.get(name=n) for n in ("Anne", "Ann", "Kal", "Cal"))
    merge_entries(entry(league, "Kal & Anne"), into=entry(league, "Ann & Cal"), by=DESK)
    merge_players_and_entries(kal, into=cal, by=DESK)
    merge_players_and_entries(anne, into=ann, by=DESK)
    games = load(new(league.club), f"{HEADINGS}{week(0)},Ann & Cal,11,Bea & Dov,3").competition
    load(games, f"{HEADINGS}{week(1)},Cal & Annie,11,Bea & Dov,5")
    address = league.club.url("merge-player", league.club.players.get(name="Annie").pk)

    asked = str(desk.post(address, {"into": ann.pk}).context["changes"])
    assert games.entries.count() == 3
    desk.post(address, {"into": ann.pk, "agreed": asked})

    assert asked == "In Imported, Cal & Annie becomes Ann & Cal. They gain 1 result."
    assert table(games, "won") == [("Ann & Cal", 2), ("Bea & Dov", 0)]
    assert (ann.seats.count(), cal.seats.count()) == (3, 3)


def test_through_the_api_all_that_an_entry_has_moves(api, owner, league):
    api.force_authenticate(owner)
    stage, (ann, bea, *_) = league.stages.get(), league.entries.all()
    set_night_total(stage, bea, FIRST_NIGHT, 9, by=DESK)
    adjust_points(stage, bea, -1, "Late", by=DESK)
    bea.payments.create(date=FIRST_NIGHT, amount=500)
    bea.check_ins.create(night=league.nights.first())
    address = "/api/v1/clubs/elks/competitions/winter/entries/2/merge/"

    asked = api.post(f"{address}?agreed=", {"into": 1}, format="json")
    assert (asked.status_code, league.entries.count()) == (409, 4)
    assert "gain 1 adjustment, 1 night's total and 1 payment. 3 matches are taken off" in asked.text
    assert api.post(address, {"into": 1}, format="json").json()["name"] == "Ann & Cal"

    rows = (ann.night_totals, ann.adjustments, ann.payments, ann.check_ins)
    assert [each.count() for each in rows] == [1, 1, 1, 1]


def test_a_sign_up_is_still_in_and_each_name_goes_to_the_player_spelt_most_like_it(club):
    event = opened(start(club, "knockout", ["Annabel & Calvin"]))
    own = join(event, "Kal & Bella")

    merge_entries(entry(event, "Kal & Bella"), into=entry(event, "Annabel & Calvin"), by=DESK)

    assert states(event) == {"Kal & Bella": "in"}
    assert [(each.player.name, each.entry.name) for each in own.people.all()] == [
        ("Calvin", "Annabel & Calvin"),
        ("Annabel", "Annabel & Calvin"),
    ]


def test_merging_knows_everything_that_refers_to_an_entry():
    relations = (f for f in Entry._meta.get_fields(include_hidden=True) if f.auto_created)

    assert {f.related_model.__name__ for f in relations if f.is_relation} == {
        *("RosterPlace", "FormerRoster", "StageEntry", "MatchSide", "MatchSide_entries", "Mention"),
        *("Payment", "OwnFee", "Adjustment", "NightTotal", "CheckIn", "Departure", "NamedPrize"),
        "SignUpPerson",
    }


@pytest.mark.parametrize(
    ("text", "why"),
    [
        (f"{HEADINGS}{week(0)},Aces,11,Acez,7", "played at the same table"),
        ("Team,2026-01-06,2026-01-13\nAces,40,\nAcez,41,", "both have a total for"),
    ],
)
def test_two_that_cannot_be_one_are_refused(club, text, why):
    league = load(new(club), text).competition

    with pytest.raises(Refusal, match=why):
        merge_entries(entry(league, "Acez"), into=entry(league, "Aces"), by=DESK)
