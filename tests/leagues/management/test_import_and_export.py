import contextlib
import json

import pytest
from django.core.management import CommandError, call_command
from pypdf import PdfReader

from leagues.models import Club, Match
from tests.leagues.knockouts.scenes import started

RESULTS = (
    "date,side 1,score 1,side 2,score 2\n"
    "1/2/2026,José & Bob S.,21,Cy & Di,7\n1/9/2026,Cy & Di,3,Bob Smith & José,22\n"
)
SETTLED = ("--dates", "month-first", "--target", "21")


@pytest.fixture
def run(db, tmp_path, capfd):
    """Run a command on the club `elks`, and give what it printed and what it remarked."""
    (tmp_path / "results.csv").write_text(RESULTS, encoding="utf-8")

    def run(command, what, *options):
        file = [str(tmp_path / "results.csv")] if command == "import" else []
        call_command(command, what, *file, "--club", "elks", *options)
        return capfd.readouterr()

    return run


def test_an_import_makes_its_club_and_says_how_to_get_in(run, client, make_user):
    printed, remarks = run("import", "results", *SETTLED, "--same", "Bob S.=Bob Smith")

    standings = json.loads(run("export", "standings", "--format", "json").out)
    assert printed == "elks/results: 2 results added, 4 new players.\n"
    assert [(row["rank"], row["name"], row["won"]) for row in standings] == [
        (1, "José & Bob Smith", 2),
        (2, "Cy & Di", 0),
    ]
    assert Club.objects.get().invitations.get().get_absolute_url() in remarks


def test_a_dry_run_shows_each_row_and_leaves_not_even_a_club(run):
    printed, remarks = run("import", "results", *SETTLED, "--dry-run")

    assert "Row 2, added: 2026-01-02 · José & Bob S. v Cy & Di: 21 to 7" in printed
    assert '--same "Bob S.=Bob Smith"' in remarks
    assert not Club.objects.exists()


def test_a_refusal_names_the_options_that_would_settle_it(run):
    with pytest.raises(CommandError, match=r"(?s)Row 2: .*--dates day-first.*--target.*Nothing"):
        run("import", "results")

    assert not Club.objects.exists()


def test_the_same_command_again_adds_nothing_and_other_rules_are_refused(run):
    run("import", "results", *SETTLED)

    assert "2 results already there" in run("import", "results", *SETTLED).out
    with pytest.raises(CommandError, match="other rules"):
        run("import", "results", "--rules", "ten-point")
    assert Match.objects.count() == 2


def test_an_export_takes_its_format_from_the_files_name(run, tmp_path):
    run("import", "results", *SETTLED)

    run("export", "ratings", "-o", str(tmp_path / "ladder.JSON"))

    assert len(json.loads((tmp_path / "ladder.JSON").read_bytes())) == 5


def test_an_export_replaces_a_file_only_when_asked_and_hides_contacts(run, league, tmp_path):
    (path := tmp_path / "names.csv").write_text("mine")
    path.chmod(0o644)

    with pytest.raises(CommandError, match="already exists"):
        run("export", "roster", "-o", str(path))
    assert path.read_text() == "mine"

    run("export", "roster", "-o", str(path), "--replace")
    assert b"Ann" in path.read_bytes()
    assert path.stat().st_mode & 0o777 == 0o600


def test_a_bracket_can_be_blank_and_on_a4(run, club, tmp_path):
    started(club, 4)

    run("export", "bracket", "--blank", "--paper", "a4", "-o", str(tmp_path / "cup.pdf"))

    (page,) = PdfReader(tmp_path / "cup.pdf").pages
    assert sorted(map(round, page.mediabox[2:])) == [595, 842]
    assert "North" not in page.extract_text()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("results", "--competition", "summer"), "no competition “summer”. Elks has winter"),
        (("results", "--format", "pdf"), "comes as csv, xlsx or json"),
        (("bracket", "--format", "svg"), "has no bracket"),
    ],
)
def test_an_export_that_cannot_be_made_says_why(run, league, arguments, cause):
    with pytest.raises(CommandError, match=cause):
        run("export", *arguments)


def test_a_new_club_takes_a_visibility_and_a_time_zone_and_an_old_one_keeps_its_own(run):
    chosen = ("--visibility", "link", "--time-zone", "America/Chicago")
    with pytest.raises(CommandError, match="not a time zone"):
        run("import", "results", *SETTLED, "--time-zone", "Chicago")

    for _ in range(2):
        run("import", "results", *SETTLED, *chosen)
    with pytest.raises(CommandError, match="its visibility is link"):
        run("import", "results", *SETTLED, "--visibility", "public")

    club = Club.objects.get()
    assert (club.visibility, club.time_zone, club.listed) == ("link", "America/Chicago", False)


@pytest.mark.parametrize(("what", "mode"), [("roster", 0o600), ("standings", 0o644)])
def test_contact_details_sent_to_a_file_by_the_shell_are_private(league, tmp_path, what, mode):
    path = tmp_path / "out.csv"
    with path.open("w") as file, contextlib.redirect_stdout(file):
        path.chmod(0o644)
        call_command("export", what, "--club", "elks")

    assert "Ann" in path.read_text(encoding="utf-8")
    assert path.stat().st_mode & 0o777 == mode
