import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

GAME = {
    "rules": "four-point",
    "sides": [["Zoë"], ["Bea"]],
    "hands": [{"bidder": "Zoë", "bid": 2, "taken": [3, 1]}],
}
ONE_LINE = json.dumps(GAME, ensure_ascii=False)
SPREAD = json.dumps(GAME, indent=2, ensure_ascii=False)


@pytest.fixture
def run(tmp_path):
    """Each result's totals or message, and the command's own complaint."""

    def run_on(data):
        path, out, complaint = tmp_path / "games.jsonl", StringIO(), None
        path.write_bytes(data.encode() if isinstance(data, str) else data)
        try:
            call_command("score", path, stdout=out)
        except CommandError as error:
            complaint = str(error)
        results = map(json.loads, out.getvalue().splitlines())
        return [r["error"]["message"] if "error" in r else r["totals"] for r in results], complaint

    return run_on


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("text", "games"),
    [(f"{ONE_LINE}\r\n\r\n{ONE_LINE}", 2), (f"{SPREAD}\n", 1), (ONE_LINE, 1)],
    ids=["one a line", "spread", "no line end"],
)
def test_games_are_read_one_a_line_or_spread_over_lines(run, text, games, encoding):
    assert run(text.encode(encoding)) == ([[3, 1]] * games, None)


@pytest.mark.parametrize("at", [0, 1, 2])
def test_a_broken_line_is_refused_in_its_place_and_the_rest_are_scored(run, at):
    lines = [ONE_LINE] * 3
    lines[at] = ONE_LINE[:-1]

    results, complaint = run("\n".join(lines) + "\n")

    assert results.pop(at).startswith(f"Line {at + 1} is not valid JSON")
    assert (results, complaint) == ([[3, 1]] * 2, "1 of 3 refused.")


def test_a_broken_spread_game_is_one_refusal_that_names_the_line(run):
    [message], _ = run(SPREAD.replace('"sides":', '"sides"'))

    assert message.startswith("Line 3 is not valid JSON")


@pytest.mark.parametrize("data", [b'{"a": "\xe9"}', b"[" * 100_000, b"1" * 5_000])
def test_what_python_cannot_read_is_still_only_refused(run, data):
    [message], complaint = run(data)

    assert (message[:6], complaint) == ("Line 1", "1 of 1 refused.")


def test_a_missing_file_is_named():
    with pytest.raises(CommandError, match=r"nowhere\.json: No such file"):
        call_command("score", "nowhere.json")


def test_the_real_command_reads_standard_input_and_makes_no_database(installation):
    done = installation.run("score", input=f"{json.dumps(GAME)}\n{{}}\n", check=False)

    scored, refused = map(json.loads, done.stdout.splitlines())
    assert (scored["totals"], refused["error"]["code"]) == ([3, 1], "malformed")
    assert (done.returncode, done.stderr) == (1, "Error: 1 of 2 refused.\n")
    assert not list(installation.data_dir.glob("*.sqlite3"))
