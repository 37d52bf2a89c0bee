"""Mail through a real worker, Redis and SMTP server, which are killed in mid-send."""

import asyncio
import threading
from collections import Counter

import psycopg
import pytest
from aiosmtpd.controller import Controller

from tests.services.installation import Installation
from tests.services.processes import free_port, wait_until

OPEN_TRANSACTIONS = """
SELECT query FROM pg_stat_activity WHERE datname = current_database() AND state ~ 'in transaction'
"""
QUEUE = """
from leagues.mail.services import Addressee, queue_mail
from leagues.models import Club
club = Club.objects.create(name="Elks", slug="elks")
queue_mail(club, [Addressee(f"Player {n}", f"{n}@players.test") for n in range(1, 31)], "Snow")
"""


class MailServer:
    """Refuses the seventh address. It takes the mail of the `held` ones, and is slow to say so."""

    def __init__(self, held):
        self.received, self.held = Counter(), {number: threading.Event() for number in held}

    async def handle_RCPT(self, server, session, envelope, address, options):  # noqa: N802
        if address.startswith("7@"):
            return "550 No such mailbox"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):  # noqa: N802 (aiosmtpd's name)
        number = int(envelope.rcpt_tos[0].partition("@")[0])
        self.received[number] += 1
        while number in self.held and not self.held[number].is_set():
            await asyncio.sleep(0.05)
        return "250 OK"


@pytest.mark.drill
def test_killing_the_worker_or_redis_loses_nothing_and_repeats_only_the_one_in_flight(
    tmp_path, postgres, redis, request
):
    smtp, port, database = MailServer(held=[10, 20]), free_port(), postgres.create_database()
    server = Controller(smtp, "127.0.0.1", port, ready_timeout=60)
    server.start()
    request.addfinalizer(server.stop)
    variables = {"EMAIL_URL": f"smtp://127.0.0.1:{port}", "PITCHLEAGUE_URL": "http://pitch.test"}
    site = Installation(tmp_path, DATABASE_URL=database, REDIS_URL=redis.url, **variables)
    site.run("migrate")
    site.run("shell", "--command", QUEUE)

    with psycopg.connect(database, autocommit=True) as sql, site.worker() as worker:

        def names(state):
            rows = sql.execute("SELECT name FROM leagues_email WHERE state = %s", [state])
            return [name for [name] in rows]

        # With no beat yet, only the queued task can have got this far.
        wait_until(lambda: smtp.received[10], "the tenth email")
        assert sql.execute(OPEN_TRANSACTIONS).fetchall() == []
        worker.kill()
        smtp.held[10].set()
        # In place of the minute for which a sender is taken to be alive.
        sql.execute("UPDATE leagues_email SET due_at = now() WHERE in_flight")
        worker.start()

        with site.beat("tests.services.quick_beat"):
            wait_until(lambda: smtp.received[20], "the twentieth email")
            redis.kill()
            smtp.held[20].set()
            wait_until(lambda: "Player 20" in names("sent"), "the twentieth to be noted")
            redis.start()
            wait_until(lambda: not names("waiting"), "the rest")

        assert (len(names("sent")), names("refused")) == (29, ["Player 7"])
    repeats = smtp.received - Counter(set(range(1, 31)) - {7})
    assert set(smtp.received) == set(range(1, 31)) - {7}
    assert repeats <= Counter([10, 20])
