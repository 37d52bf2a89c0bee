import errno
import os
from pathlib import Path

import pytest
from django.core.management import CommandError

from pitchleague.plumbing.files import new_file


@pytest.fixture(params=["hard links", "a memory stick"])
def path(request, tmp_path, monkeypatch):
    def unsupported(*paths):
        raise OSError(errno.EPERM, "Operation not permitted")

    if request.param == "a memory stick":
        monkeypatch.setattr(Path, "hardlink_to", unsupported)
    return tmp_path / "out.zip"


def write(path, content, during=lambda: None, replace=False):
    with new_file(path, replace=replace) as file:
        file.write(content)
        during()


def test_a_file_is_replaced_only_when_asked_and_only_by_a_whole_one(path):
    write(path, b"first")

    with pytest.raises(CommandError, match=r"out.zip already exists.*--replace"):
        write(path, b"second")
    with pytest.raises(ZeroDivisionError):
        write(path, b"half", lambda: 1 / 0, replace=True)
    assert path.read_bytes() == b"first"

    write(path, b"third", replace=True)
    assert path.read_bytes() == b"third"
    assert path.stat().st_mode & 0o777 == 0o600
    assert list(path.parent.iterdir()) == [path]


def test_a_file_that_appears_during_the_writing_is_kept(path):
    with pytest.raises(CommandError, match="already exists"):
        write(path, b"ours", lambda: path.write_bytes(b"theirs"))

    assert path.read_bytes() == b"theirs"


def test_a_pipe_is_written_to_and_a_link_is_followed(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    (link := tmp_path / "link").symlink_to(real := tmp_path / "real")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write(pipe, b"piped")
        assert reader.read() == b"piped"

    write(link, b"linked", replace=True)
    assert real.read_bytes() == b"linked"
