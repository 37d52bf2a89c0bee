"""Sheets in the shapes that real clubs publish, from the file to the standings."""

from random import Random

import pytest

from leagues.models import Competition, Match, StageEntry
from tests.leagues.files.reading.reading import SHEETS, sheet
from tests.leagues.files.reading.test_accounting import is_roster, rows_in, untidy
from tests.leagues.files.services.scenes import attempt, load, new, preview, table

COMPASS = dict(enumerate([*(f"player {n}" for n in range(1, 5)), "scores", "date", "table"]))
COMPASS_TABLE = [
    ("Ann & Cal", 1, 20),
    ("Bea & Dov", 0, 7),
    ("Eve & Fay", 2, 22),
    ("Gus & Hal", 0, 4),
]


@pytest.mark.parametrize(
    ("name", "choices", "standings"),
    [
        ("compass-headings", {}, COMPASS_TABLE),
        ("compass-headings", {"meanings": COMPASS}, COMPASS_TABLE),
        ("row-per-player", {}, [("Ann & Cal", 1, 11), ("Bea & Dov", 0, 6)]),
        ("colour-headings", {}, [("Ann & Cal", 1, 11), ("Bea & Dov", 0, 7)]),
        ("winner-only", {}, [("Aces", 1, 0), ("Jacks", 1, 0), ("Kings", 0, 0)]),
    ],
)
def test_results(club, name, choices, standings):
    competition = load(new(club), sheet(name), **choices).competition

    assert sorted(table(competition, "won", "points_for")) == standings


def test_a_fixture_list_becomes_matches_to_play(club):
    competition = load(new(club), sheet("fixture-list")).competition

    assert Match.objects.filter(stage__competition=competition).count() == 2
    assert [played for _, played in table(competition, "played")] == [0] * 4


def test_zeros_are_missed_nights_where_the_sheet_says_so(club):
    competition = load(new(club), sheet("zero-filled-weeks")).competition

    assert table(competition, "played", "average") == [("Ann", 2, 30), ("Bea", 1, 35)]


@pytest.mark.parametrize(
    ("name", "kind", "cause"),
    [("losers-score-only", "results", "“WinA”"), ("team-name-twice", "roster", "Row 4")],
)
def test_what_cannot_be_right_saves_nothing(club, name, kind, cause):
    assert cause in attempt(new(club), sheet(name), kind).objections[0]
    assert not Competition.objects.exists()


def test_a_division_is_one_in_any_letter_case(club):
    load(new(club), sheet("division-case"), "roster")

    assert list(StageEntry.objects.values_list("pool", flat=True)) == ["East"] * 4


def test_a_second_table_is_not_part_of_the_roster(club):
    report = attempt(club, sheet("second-table-below"), "roster")

    assert sorted(map(str, club.players.all())) == ["Ann Lee", "Bea Ruiz"]
    assert "Passed over (another table): rows 6–9." in report.notes


def test_a_roster_needs_no_headings(club):
    load(club, sheet("no-heading-roster"), "roster")

    assert sorted(club.players.values_list("name", "email")) == [
        ("Ann Lee", "ann@example.org"),
        ("Bea Ruiz", "bea@example.org"),
    ]


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("roster", "Team,Players\nAces,Bob & Sue Smith\nKings,Al & Di Wu"),
        ("roster", "Team\nBob & Sue Smith\nAl & Di Wu"),
        ("roster", "Bob & Sue Smith\nAl & Di Wu"),
        ("results", "Home,Away,Score\nBob & Sue Smith,Al & Di Wu,11-7"),
    ],
)
def test_a_couple_shares_a_surname_unless_the_club_has_the_plain_name(club, kind, text):
    club.players.create(name="Al")

    load(new(club), text, kind)

    assert sorted(map(str, club.players.all())) == ["Al", "Bob Smith", "Di Wu", "Sue Smith"]


def test_a_club_with_both_bobs_is_asked_until_the_pair_is_entered(club):
    for name in ("Bob", "Bob Smith"):
        club.players.create(name=name)
    text, pair = "Home,Away,Score\nBob & Sue Smith,Al & Di,11-7", "Bob Smith & Sue Smith"
    asked = preview(new(club), text)

    league = load(new(club), text, same={"Bob & Sue Smith": pair}).competition

    assert [(doubt.name, doubt.others) for doubt in asked.doubts] == [("Bob & Sue Smith", [pair])]
    assert asked.new_entries[0] == "Bob & Sue Smith"
    next_week = preview(league, text.replace("Al & Di", "Ed & Flo"))
    assert (next_week.doubts, next_week.new_entries) == ([], ["Ed & Flo"])


def test_an_export_is_taken_at_its_word(club):
    text = "Side 1,Score 1,Side 2,Score 2,Pitchleague data\nBob & Sue Smith,11,Al & Di,7,"

    assert "Bob" in preview(new(club), text).new_players


def test_the_games_in_one_row_are_one_match_and_each_row_another(club):
    text = "Date,Home,Away,Game 1,Game 2\n2026-01-06,A,B,11-7,11-2\n2026-01-13,A,B,3-11,4-11"

    competition = load(new(club), text).competition

    assert sorted(table(competition, "won", "points_for")) == [("A", 1, 29), ("B", 1, 31)]
    assert attempt(competition, text.replace("\n", "\n\n", 1)).changes == 0


def test_the_api_shows_the_first_rows_and_remembers_the_answer(api_as, owner, club):
    def send(text, **more):
        sent = {"kind": "results", "competition": "summer", "text": text, **more}
        return api_as(owner).post("/api/v1/clubs/elks/imports/", sent, format="json").json()

    text = "Nous,Buts,Eux,Buts\nAces,11,Kings,7"
    assert send(text, dry_run=True)["first_rows"][1] == {
        "row": 2,
        "cells": ["Aces", "11", "Kings", "7"],
    }
    assert send(text, columns=["A=side 1", "B=score 1", "C=side 2", "D=score 2"])["saved"]

    later = send(f"{text}\nJacks,11,Kings,2")

    assert [row["effect"] for row in later["rows"]] == ["already", "added"]


def test_the_page_imports_next_weeks_file_with_one_press(desk, league):
    def send(text):
        fields = {"kind": "results", "into": "winter", "text": f"Nous,Eux,Fin\n{text}"}
        return desk.post("/c/elks/manage/files/", fields, follow=True)

    def answer(page, **fields):
        columns = {"column-0": "side 1", "column-1": "side 2", "column-2": "scores"}
        return desk.post(page.wsgi_request.get_full_path(), columns | fields, follow=True)

    page = answer(send("Ann & Cal,Bea & Dov,11-7"))
    answer(page, previewed=page.context["report"].digest)
    page = send("Ann & Cal,Eve & Fay,11-2")

    assert "as they were set for an earlier file" in page.text
    assert "Imported pasted text" in answer(page, previewed=page.context["report"].digest).text


@pytest.mark.parametrize("count", [3, pytest.param(60, marks=pytest.mark.soak)])
def test_every_row_of_an_untidy_sheet_is_in_the_preview(club, count):
    for path in sorted(SHEETS.iterdir()):
        for seed in range(count):
            rows = untidy(Random(f"{path.stem}{seed}"), path)
            text, kind = "\n".join(map(",".join, rows)), "roster" if is_roster(path) else "results"
            report = preview(new(club), text, kind)
            if not (layout := report.reading.layout).fault:
                shown = {line.row for line in report.lines} | rows_in("\n".join(report.notes))
                shown |= {layout.header.number} if layout.header else set()
                assert shown >= {n for n, row in enumerate(rows, start=1) if any(row)}, text
