from datetime import date

import pytest

from leagues.core.spreadsheets import Sheet, to_xlsx
from leagues.files.reading.choices import Choices, Kind
from leagues.files.reading.read import read_file
from leagues.files.reading.records import Person, What

JAN_7, JAN_14 = date(2025, 1, 7), date(2025, 1, 14)
HEADINGS = "date,side 1,score 1,side 2,score 2,winner\n"


def read(data, kind=Kind.RESULTS, **choices):
    data = data.encode() if isinstance(data, str) else data
    return read_file(data, Choices(kind, **choices), date(2025, 6, 1))


def scores(text, **choices):
    contents = read(text, **choices).contents
    assert contents.faults == []
    return [
        [(side.name or " & ".join(side.players), side.score) for side in record.sides]
        for record in contents.results
    ]


def roster(text):
    contents = read(text, Kind.ROSTER).contents
    assert contents.faults == []
    return [(record.team, *(person.name for person in record.people)) for record in contents.roster]


@pytest.mark.parametrize(
    "text",
    [
        "Side 1,Score 1,Side 2,Score 2\nAnn & Cal,11,Bea & Dov,-3",
        "score_2,side_2,score_1,side_1\n(3),Bea & Dov,11,Ann & Cal",
        "Home Team,Away Team,Home Pts,Away Pts\nAnn & Cal,Bea & Dov,11,−3",
        "Team,Score,Team,Score\nAnn & Cal,11,Bea & Dov,-3",
        "Team,Points For,Opponent,Points Against\nAnn & Cal,11,Bea & Dov,-3",
        "Team B,Score,Team A,Score\nBea & Dov,-3,Ann & Cal,11",
        "Winner,Loser,Score\nAnn & Cal,Bea & Dov,11 to -3",
        "Player 1,Player 2,Player 3,Player 4,Score 1,Score 2\nAnn,Cal,Bea,Dov,11,-3",
        "Player 1,Partner 1,Score 1,Player 2,Partner 2,Score 2\nAnn,Cal,11,Bea,Dov,-3",
        "Team 1 Player 1,Team 2 Player 1,Team 1 Player 2,Team 2 Player 2,Team 1 Score,"
        "Team 2 Score\nAnn,Bea,Cal,Dov,11,-3",
        "Winter league\nPrinted,2025-01-07\n\nteam1,score1,team2,score2\n,(pts),,(pts)\nWeek 1\n"
        "Ann & Cal,11,Bea & Dov,-3\nteam1,score1,team2,score2\nAces,,,\nTotal,11,,-3",
    ],
)
def test_the_usual_layouts_of_results(text):
    assert scores(text) == [[("Ann & Cal", 11), ("Bea & Dov", -3)]]


def test_cutthroat_tables_of_different_sizes():
    text = "player 1,player 2,player 3,score 1,score 2,score 3\nAnn,Bea,Cal,11,2,3\nAnn,Bea,,4,11,"

    assert scores(text) == [[("Ann", 11), ("Bea", 2), ("Cal", 3)], [("Ann", 4), ("Bea", 11)]]


@pytest.mark.parametrize("winner", ["2", "side 2", "bea & dov", "Dov/Bea"])
def test_the_winner_is_a_side_as_written_or_its_number(winner):
    (record,) = read(f"{HEADINGS}2025-01-07,Ann & Cal,12,Bea & Dov,11,{winner}").contents.results

    assert record.winner == 1


def test_a_date_written_once_stands_for_the_rows_below():
    text = f"{HEADINGS}2025-01-07,A,11,B,1\n,C,11,D,1\nJan 14 2025\n,A,11,C,1"

    assert [record.night for record in read(text).contents.results] == [JAN_7, JAN_7, JAN_14]


def test_forfeits_and_byes():
    text = f"{HEADINGS}2025-01-07,A,,B,Forfeit\n2025-01-07,BYE,,C,\n2030-01-07,D,,Bye,"

    forfeit, bye = read(text).contents.results

    assert (forfeit.what, forfeit.sides[1].absence) == (What.FORFEIT, "forfeit")
    assert (bye.what, [side.name for side in bye.sides]) == (What.BYE, ["C"])


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("2025-01-07,A,11,B,", "“B” has no score"),
        ("2025-01-07,A,11,B,7.5", "“7.5” is not a whole number"),
        ("2025-01-07,A,11,,7", "Side 2 has a score but no name"),
        (f"2025-01-07,A,11,B,{'x' * 60}", f"“{'x' * 60}” is not a whole number"),
        ("2025-01-32,A,11,B,7", "“2025-01-32” is not a date"),
        ("2025-01-07,A,11,B,7,C", "The winner, “C”, is neither"),
        ("2025-01-07,A,11,O'Neil, Jr.,7,1", "more cells than there are headings"),
    ],
)
def test_a_bad_row_is_named_with_its_cause(row, cause):
    ((number, message),) = read(f"{HEADINGS}\n{row}").contents.faults

    assert number == 3
    assert cause in message


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("side 1,score 1,score 2\nA,11,7", "no column for “side 2”"),
        ("side 1,side 2\nA,B", "no column for “score 1”"),
        ("Aces,11,Kings,7", "No column names the sides"),
        ("side 1,side 2,bidder,bid\nA,B,Ann,2", "list of hands"),
    ],
)
def test_missing_columns_are_named(text, cause):
    assert cause in read(text).layout.fault


def test_a_person_can_say_what_the_columns_mean():
    meanings = dict(enumerate(["side 1", "score 1", "side 2", "score 2"]))

    assert scores("Nous,Pts A,Eux,Pts B\nA,11,B,7", meanings=meanings) == [[("A", 11), ("B", 7)]]
    assert scores("A,11,B,7", meanings=meanings) == [[("A", 11), ("B", 7)]]


@pytest.mark.parametrize(
    "top",
    [
        "Team,2025-01-07,2025-01-14,Total",
        "Winter league\n,Jan 7,Jan 14,Total",
        "Team,Week 1 (1/7),Week 2 (1/14),Total points",
        "Team,Week 1,Week 2,Total\n,1/7/25,1/14/25",
    ],
)
def test_a_grid_gives_a_total_for_each_night(top):
    records = read(f"{top}\nAces,40,(3),37\nKings,-,52,52\nTotal,40,49,89").contents.results

    assert [(r.what, r.sides[0].name, r.night, r.sides[0].score) for r in records] == [
        (What.NIGHT_TOTAL, "Aces", JAN_7, 40),
        (What.NIGHT_TOTAL, "Aces", JAN_14, -3),
        (What.NIGHT_TOTAL, "Kings", JAN_14, 52),
    ]


def test_a_grid_may_only_number_its_weeks():
    records = read("#,Team,1,2\n1,Aces,11,12").contents.results

    assert [(record.round, record.sides[0].score) for record in records] == [("1", 11), ("2", 12)]


def test_a_grid_is_checked_against_its_totals():
    (problem,) = read("Team,Wk 1,Wk 2,Total\nAces,40,3,44").contents.faults

    assert problem == (2, "The weeks of “Aces” add up to 43, but its total is “44”.")


@pytest.mark.parametrize(
    "text",
    [
        "Ann Lee\nBo Wu, Jr.",
        "1. Ann Lee\n2. Bo Wu, Jr.",
        "Roster\n\nName\nAnn Lee\nBo Wu, Jr.",
        "NAME\nAnn Lee\nBo Wu, Jr.",
        'Ann Lee,ann@example.org\n"Bo Wu, Jr.",',
        'Members\nSurname,First Name\nLee,Ann\n"Wu, Jr.",Bo',
    ],
)
def test_the_usual_lists_of_players(text):
    assert roster(text) == [("", "Ann Lee"), ("", "Bo Wu, Jr.")]


@pytest.mark.parametrize(
    "text",
    [
        "team,player 1,player 2\nAces,Ann,Bo",
        "Team name,Player,Partner\nAces,Ann,Bo",
        "team,players\nAces,Ann and Bo",
        "name,team\nAnn,Aces\nBo,ACES",
    ],
)
def test_the_usual_lists_of_teams(text):
    assert roster(text) == [("Aces", "Ann", "Bo")]


def test_each_player_of_a_pair_has_their_own_contact_details():
    text = "Player 1,Player 1 e-mail,Player 2,Phone 2,Pool,Seed\nAnn,a@example.org,Bo,0123,East,#2"

    (record,) = read(text, Kind.ROSTER).contents.roster

    assert record.people == (Person("Ann", email="a@example.org"), Person("Bo", phone="0123"))
    assert (record.division, record.seed) == ("East", 2)


def test_two_unheaded_columns_of_words_are_not_guessed_at():
    assert "No column has names" in read("Ann\tLee\nBo\tWu", Kind.ROSTER).layout.fault


def test_the_sheet_with_a_table_is_found_and_its_rivals_are_named():
    def season(title):
        return Sheet(title, ("team", "week 1", "week 2"), [(title, 1, 2)])

    book = to_xlsx(Sheet("Notes", ("read me",), []), season("2024"), season("2025"))

    assert (read(book).tab.name, read(book).other_sheets) == ("2024", ["2025"])
    assert (read(book, sheet="2025").tab.name, read(book, sheet="2025").other_sheets) == (
        "2025",
        [],
    )


def test_names_that_look_like_headings_are_still_names():
    assert roster("Player 1\nPlayer 2") == [("", "Player 1"), ("", "Player 2")]
    assert scores("Team,Wk 1\nTeam 1,5\nTeam 2,6") == [[("Team 1", 5)], [("Team 2", 6)]]


def test_a_column_of_dates_needs_no_known_heading():
    text = "Soirée,side 1,score 1,side 2,score 2\n7 Jan 2025,A,11,B,7"

    assert read(text).contents.results[0].night == JAN_7
