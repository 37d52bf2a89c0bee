from pathlib import Path
from unittest.mock import patch

import pytest

from pitchleague.plumbing.notes import read_note, write_note


@pytest.fixture
def notes(settings, tmp_path):
    settings.DATA_DIR = tmp_path
    write_note("phones", {"seen": 1})
    return tmp_path / "notes"


def test_a_note_that_is_being_written_reads_as_it_was(notes):
    read = []

    def write_slowly(path, text, encoding):
        with path.open("w", encoding=encoding) as file:
            read.append(read_note("phones"))
            file.write(text)

    with patch.object(Path, "write_text", write_slowly):
        write_note("phones", {"seen": 2})

    assert (read, read_note("phones")) == ([{"seen": 1}], {"seen": 2})


def test_a_note_is_saved_although_windows_will_not_replace_its_file(notes):
    with patch.object(Path, "replace", side_effect=PermissionError("Another program has it open")):
        write_note("phones", {"seen": 2})

    assert read_note("phones") == {"seen": 2}
    assert [path.name for path in notes.iterdir()] == ["phones.json"]
