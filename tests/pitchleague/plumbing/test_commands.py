import pytest
from django.core.exceptions import ValidationError
from django.core.management import CommandError
from django.db import OperationalError

from pitchleague.plumbing.commands import PlainCommand


class Failing(PlainCommand):
    refusals = (LookupError,)

    def __init__(self, error):
        super().__init__()
        self.error = error

    def handle(self, **options):
        raise self.error


@pytest.mark.parametrize(
    ("error", "line", "status"),
    [
        (CommandError("No such club.", returncode=3), "No such club.", 3),
        (LookupError("No such preset."), "No such preset.", 1),
        (ValidationError("Too long."), "Too long.", 1),
        (FileNotFoundError(2, "No such file", "a.csv"), "a.csv: No such file.", 1),
        (OperationalError("refused\n\tIs it running?"), "The database failed: refused", 1),
        (KeyboardInterrupt(), "Interrupted.", 130),
        (TypeError("oops"), "TypeError: oops (--traceback shows where)", 1),
    ],
)
def test_a_failure_is_one_line_and_an_exit_status(error, line, status, capsys, monkeypatch):
    monkeypatch.setattr("django.db.connections.close_all", lambda: None)

    with pytest.raises(SystemExit) as ended:
        Failing(error).run_from_argv(["pitchleague", "failing"])

    assert (ended.value.code, capsys.readouterr().err) == (status, f"Error: {line}\n")
