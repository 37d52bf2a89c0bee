import io
import os
import sys

import pytest

from pitchleague import cli


@pytest.mark.parametrize(
    ("command", "chosen", "used"),
    [("demo", "", "pitchleague-demo"), ("demo", "mine", "mine"), ("serve", "", "")],
)
def test_the_demo_has_its_own_folder_unless_one_is_chosen(monkeypatch, command, chosen, used):
    seen = []
    monkeypatch.setattr(os, "environ", {**os.environ, "PITCHLEAGUE_DATA_DIR": chosen})
    monkeypatch.setattr(sys, "argv", ["pitchleague", command])
    monkeypatch.setattr(cli, "execute_from_command_line", lambda _: seen.append({**os.environ}))

    cli.main()

    assert seen[0]["PITCHLEAGUE_DATA_DIR"].rpartition(os.sep)[2] == used


@pytest.mark.parametrize("stream", ["stdout", "stderr"])
def test_any_name_can_be_piped_under_a_windows_code_page(monkeypatch, stream):
    pipe = io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True)
    monkeypatch.setattr(os, "environ", {**os.environ})
    monkeypatch.setattr(sys, stream, pipe)
    monkeypatch.setattr(sys, "argv", ["pitchleague", "import"])
    monkeypatch.setattr(cli, "execute_from_command_line", lambda _: pipe.write("Łucja"))

    cli.main()

    assert pipe.buffer.getvalue() == "Łucja".encode()
