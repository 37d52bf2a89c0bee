"""Kills an import before and after each commit in turn, from its first batch of games on."""

import os
import signal
import traceback
from datetime import timedelta
from io import BytesIO
from itertools import count
from unittest.mock import patch

from django.db import connection

from leagues.backups.archive.zip_file import Archive, write_archive
from leagues.core.background import Job
from leagues.files.services import hidden
from leagues.models import Club
from scoring.models import Game
from tests.leagues.files.services.scenes import load, row_counts


def everything_visible():
    write_archive(file := BytesIO(), None)
    archive = Archive(file)
    return [list(archive.rows(table)) for table in archive.tables]


def import_until(moment, where, text):
    """In a process of its own. Gives that one's exit code."""
    connection.close()
    if (child := os.fork()) == 0:
        try:
            import_and_die(moment, where, text)
        except Exception:
            traceback.print_exc()
        finally:
            os._exit(1)
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


def import_and_die(moment, where, text):
    moments, commit, games = count(), connection.commit, Game.objects.count()

    def commit_or_die():
        counts = Game.objects.count() > games
        die_if(counts and next(moments) == moment)
        commit()
        die_if(counts and next(moments) == moment)

    connection.commit, hidden.FIRST_BATCH = commit_or_die, 2
    load(where, text)


def die_if(is_due):
    if is_due:
        os.kill(os.getpid(), signal.SIGKILL)


@patch.object(Job, "dispatch", lambda job: None)
@patch.object(hidden, "ABANDONED_AFTER", timedelta(0))
def kill_until_published(where, text):
    """Gives the number of hidden games that each kill left, up to the one that came too late."""
    before, counts, left = everything_visible(), row_counts(), []
    while True:
        assert import_until(len(left), where, text) == -signal.SIGKILL
        if everything_visible() != before:
            hidden.discard_abandoned_imports()
            return left
        left.append(row_counts()["Game"] - counts["Game"])
        hidden.discard_abandoned_imports()
        assert (row_counts(), Club.with_hidden.count()) == (counts, 1)
