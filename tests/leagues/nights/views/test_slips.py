import pytest
from django.urls import reverse

from leagues.competitions.services.entries import replace_entry
from leagues.core.rosters import Roster
from leagues.matches.seen import seen_text
from leagues.matches.services.results import enter_score, forfeit
from leagues.nights.slip_rows import slip_rows
from tests.cast import DESK, FIRST_NIGHT, scheduled, start

SLIPS = f"/c/elks/winter/manage/slips/?night={FIRST_NIGHT}"
SCRIPT = {"Accept": "application/json"}


def first_match(competition):
    return competition.stages.get().matches.first()


def typed(match, *scores, game=1, board=0, **more):
    row = {"match": match.pk, "row": f"{match.number}-{board}-{game}"}
    return row | {f"score_{at}": score for at, score in enumerate(scores)} | more


def send(desk, *slip, **more):
    answer = desk.post(SLIPS, typed(*slip, **more), headers=SCRIPT).json()
    return answer["state"], answer["message"]


def test_checking_a_score_names_the_winner_and_saves_nothing(desk, league):
    match = first_match(league)

    assert send(desk, match, 7, 11, check="yes") == ("fine", "Won by Gus & Hal.")
    assert not match.games.exists()


@pytest.mark.parametrize("minus_three", ["-3", "−3", "(3)", " - 3"])
def test_a_slip_sent_twice_is_one_game_however_its_minus_is_written(desk, league, minus_three):
    match = first_match(league)
    for _ in range(2):
        assert send(desk, match, 11, minus_three) == ("saved", "Saved. Won by Ann & Cal.")

    assert match.games.get().game.totals == [11, -3]
    assert match.games.get().game.hands.count() == 1


def test_a_slip_replaces_only_a_result_that_its_typist_has_been_shown(desk, league):
    match = first_match(league)
    seen = seen_text(match)
    enter_score(match, [4, 11], by=DESK)

    mistyped = desk.post(SLIPS, typed(match, 11, "x", seen=seen), headers=SCRIPT).json()
    told = desk.post(SLIPS, typed(match, 11, 7, seen=mistyped["seen"]), headers=SCRIPT).json()

    assert told["state"] == "wrong"
    assert all(score in told["message"] for score in ("11–7", "4–11"))
    assert match.games.get().game.totals == [4, 11]
    assert send(desk, match, 11, 7, seen=told["seen"]) == (
        "saved",
        "Saved in place of 4–11. Won by Ann & Cal.",
    )


def test_a_slip_typed_for_other_people_is_never_saved(desk, league):
    match = first_match(league)
    seen = seen_text(match)
    replace_entry(league.entries.get(name="Ann & Cal"), Roster(("Ida", "Jo")), by=DESK)

    for _ in range(2):
        answer = desk.post(SLIPS, typed(match, 11, 7, seen=seen), headers=SCRIPT).json()
        assert answer["state"] == "wrong"
        seen = answer["seen"]

    assert not league.stages.get().matches.filter(status="finished").exists()


def test_an_impossible_score_is_refused_until_a_note_overrules_it(desk, league):
    match = first_match(league)
    state, message = send(desk, match, 9, 7)
    assert (state, "Nobody has reached 11" in message) == ("refused", True)
    assert not match.games.exists()

    assert send(desk, match, 9, 7, note="The hall closed")[0] == "saved"
    assert match.games.get().game.hands.get().line["overrule"] == "The hall closed"


def test_each_box_for_an_overruling_reason_says_that_it_is_public(desk, league):
    match = first_match(league)
    send(desk, match, 9, 7, note="The hall closed")
    sheet = match.games.get().game.get_absolute_url()
    pages = [
        SLIPS,
        f"{sheet}form/?kind=final",
        reverse("manage-match", args=[*league.address, 1, match.number]),
    ]

    assert ["(everyone can read it)" in desk.get(page).text for page in pages] == [True] * 3
    desk.logout()
    assert "The hall closed" in desk.get(sheet).text


def test_the_bidder_can_win_with_the_lower_score_and_the_grid_remembers(desk, league):
    assert send(desk, first_match(league), 11, 12, winner=0)[1] == "Saved. Won by Ann & Cal."
    assert '<option value="0" selected>' in desk.get(SLIPS).text


@pytest.mark.parametrize(
    ("scores", "message"), [(("11", "x"), "“x” is not a score"), (("11", ""), "score of Gus & Hal")]
)
def test_what_is_not_a_score_cannot_be_overruled(desk, league, scores, message):
    state, said = send(desk, first_match(league), *scores, note="Please")

    assert (state, message in said) == ("wrong", True)


def test_without_the_script_a_refused_row_keeps_what_was_typed(desk, league):
    page = desk.post(SLIPS, typed(first_match(league), 9, 7)).text

    assert all(shown in page for shown in ('value="9"', 'value="7"', "Nobody has reached 11"))


def test_a_slip_for_a_match_since_forfeited_is_turned_away(desk, league):
    match = first_match(league)
    forfeit(match, [0], by=DESK)

    assert "no longer to be played" in send(desk, match, 11, 7)[1]


def test_teams_have_a_row_for_each_game_on_each_table_in_any_order(desk, club):
    teams = ["Aces: A & B & C & D", "Kings: E & F & G & H"]
    match = first_match(scheduled(start(club, "points-league", teams, entry_kind="team", games=2)))
    labels = [row.label for row in slip_rows(match.stage.matches.all())]

    for board, game in [(1, 2), (0, 2), (0, 1), (1, 1)]:
        send(desk, match, 10 + board, game, board=board, game=game)

    assert labels == [f"Table {table}, game {game}" for table in (1, 2) for game in (1, 2)]
    assert list(match.sides.values_list("points", "won")) == [(42, True), (6, False)]


def test_called_partners_have_a_total_each(desk, club):
    match = first_match(scheduled(start(club, preset="call-partner")))

    [row] = slip_rows(match.stage.matches.filter(pk=match.pk))

    assert [column.name for column in row.columns] == ["Ann", "Gus", "Cal", "Hal"]
    assert send(desk, match, 20, 42, 30, 10)[1] == "Saved. Won by Gus."


@pytest.mark.parametrize(
    ("marks", "more"), [(("", "w"), {}), (("L", "W"), {}), ((), {"winner": 1})]
)
def test_a_slip_can_name_a_winner_and_get_its_score_later(desk, league, marks, more):
    match = first_match(league)

    assert send(desk, match, *marks, **more) == ("saved", "Saved. Won by Gus & Hal.")
    assert not match.games.get().game.scored
    assert send(desk, match, 11, 7) == ("saved", "Saved in place of L–W. Won by Ann & Cal.")


@pytest.mark.parametrize("marks", [("W", "W"), ("W", 7), ("L", "L"), ("", "")])
def test_a_slip_with_no_score_needs_exactly_one_winner(desk, league, marks):
    assert send(desk, first_match(league), *marks)[0] == "wrong"
    assert not league.games.exists()


def test_slips_can_be_typed_as_games_won(desk, club):
    match, page = first_match(scheduled(start(club, games=3))), f"{SLIPS}&games-won"
    assert "games-won" in desk.get(SLIPS).text

    refused = desk.post(page, typed(match, 3, 0, game=0), headers=SCRIPT).json()
    saved = desk.post(page, typed(match, 1, 2, game=0), headers=SCRIPT).json()

    assert "best of 3, so it cannot end 3–0" in refused["message"]
    assert (saved["message"], saved["saved_score"]) == ("Saved. Won by Gus & Hal.", "1–2")
    assert list(match.sides.values_list("games_won", "points")) == [(1, 0), (2, 0)]
