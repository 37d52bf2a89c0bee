"""A busy half-minute in a hall, against the real server: the phones, and what they measured."""

import asyncio
import html
import itertools
import json
import re
import resource
import time
import uuid
from collections import Counter
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from random import Random

from scoring.engine import resolve_rules
from scoring.engine.simulation import simulate_lines
from tests.benchmarks.gauge import family
from tests.benchmarks.harness import percentile
from tests.services.phones import Diary, Phone, Scorer
from tests.services.processes import wait_until

TABLES, PLAYED_ROUNDS, OPEN_ROUNDS = 64, 3, 6
HAND_SECONDS, POLL_SECONDS = 5, 3
SECONDS, ARRIVAL_SECONDS = 30, 6
IDLE_SAVES = 4
NAME = re.compile(r"<summary><b>([^<]+)")
RECORD = re.compile(r"Won (\d+), lost (\d+)(?:, drew (\d+))?")


@dataclass
class Minute:
    diary: Diary = field(default_factory=Diary)
    # For each phone, when it got each new version of the standings, and which.
    sightings: list = field(default_factory=list)
    fragments: dict = field(default_factory=dict)
    starts: float = float("inf")
    ends: float = float("inf")


def prepare(site):
    site.run("migrate")
    return site.call("set_hall", TABLES, PLAYED_ROUNDS, OPEN_ROUNDS)


def measure(report, site, scene, server, phones, save_ms=None):
    """A save's p95 is held to `save_ms` or, without it, to a multiple of an idle save."""
    resource.setrlimit(
        resource.RLIMIT_NOFILE, (4096, resource.getrlimit(resource.RLIMIT_NOFILE)[1])
    )
    wait_until(lambda: site.call("is_caught_up"), "the earlier weeks to be worked out")
    report.gauge.restart()
    idle = asyncio.run(_idle_save(server.port))
    minute = asyncio.run(_play(server.port, scene, phones))
    seconds = minute.diary.seconds
    report.at_most("errors", minute.diary.failures.total(), 0)
    save, saves = percentile(seconds["save"], 95), f"p95 of {len(seconds['save']):,} saves"
    report.note("median save of a quick game, before the hall fills", 1000 * idle, "ms")
    if save_ms:
        report.at_most(saves, 1000 * save, save_ms, "ms")
    else:
        report.note(saves, 1000 * save, "ms")
        report.at_most("the same, over that idle save", save / idle, IDLE_SAVES, "times")
    polls = f"p95 of {len(seconds['poll']):,} polls"
    report.at_most(polls, 1000 * percentile(seconds["poll"], 95), 50, "ms")
    for kind in ("save", "poll"):
        report.note(f"median {kind}", 1000 * percentile(seconds[kind], 50), "ms")
    delays = list(_delays(minute))
    report.at_most(
        f"slowest of {len(delays)} finished games to reach every phone", max(delays), 5, "s"
    )


def megabytes(process):
    """The memory of a program and its children, counting each shared page once. Linux only."""
    rollups = (Path(f"/proc/{pid}/smaps_rollup").read_text() for pid in family(process.popen.pid))
    return sum(int(re.search(r"Pss: +(\d+)", rollup)[1]) for rollup in rollups) / 1024


async def _idle_save(port):
    """The median seconds to save a hand of a quick game, one at a time."""
    phone, sides = Phone(port, Diary()), [["Ann", "Cal"], ["Bea", "Dov"]]
    for seed in range(8):
        started = await phone.insist(
            "new", "/api/v1/games/", {"rules": "four-point", "sides": sides}
        )
        game, after = json.loads(started.text), None
        await phone.insist("scan", f"/g/{game['id']}/pad/?key={game['key']}")
        for line in simulate_lines(resolve_rules("four-point"), sides, seed):
            sent = {"id": str(uuid.uuid4()), "after": after, "line": line}
            await phone.insist("save", f"/api/v1/games/{game['id']}/hands/", sent)
            after = sent["id"]
            await asyncio.sleep(0.02)
    phone.hang_up()
    return percentile(phone.diary.seconds["save"], 50)


async def _play(port, scene, phones):
    minute, chance = Minute(), Random(1)
    scorers = [Scorer(port, minute.diary) for _ in scene["cards"]]
    seated = asyncio.Barrier(len(scorers) + 1)
    async with asyncio.TaskGroup() as hall:
        for scorer, card in zip(scorers, scene["cards"], strict=True):
            hall.create_task(scorer.play(card, _pace(minute, seated, chance)))
        await seated.wait()
        minute.starts = time.monotonic() + ARRIVAL_SECONDS
        minute.ends = minute.starts + SECONDS
        for scorer in scorers:
            hall.create_task(_watch_pad(minute, scorer, chance))
        for number in range(phones):
            # Half have picked their name, and so get "my night" with their standings.
            cookies = {"me-elks": f"player-{scene['player']}"} if number % 2 else {}
            phone = Phone(port, minute.diary, cookies)
            hall.create_task(_follow(minute, phone, scene["standings"], chance))
        await asyncio.sleep(ARRIVAL_SECONDS)
        minute.diary.seconds.clear()
    return minute


def _pace(minute, seated, chance):
    """Each table starts some way into its game, so that games end all through the minute."""
    head_start, offset = chance.randrange(4), chance.uniform(0, HAND_SECONDS)
    hands = itertools.count(-head_start)

    async def may_go_on():
        hand = next(hands)
        if hand < 0:
            return True
        if hand == 0:
            await seated.wait()
            await asyncio.sleep(0.1)
        due = minute.starts + offset + (hand - 1) * HAND_SECONDS
        await asyncio.sleep(min(due, minute.ends) - time.monotonic())
        return due < minute.ends

    return may_go_on


async def _beats(minute, chance):
    """Every three seconds, until the last game has had time to reach everyone."""
    due = time.monotonic() + chance.uniform(0, 2 * POLL_SECONDS)
    while due < minute.ends + 2 * POLL_SECONDS:
        await asyncio.sleep(due - time.monotonic())
        yield
        due += POLL_SECONDS


async def _watch_pad(minute, scorer, chance):
    phone, etag = Phone(scorer.port, minute.diary, scorer.cookies), ""
    async for _ in _beats(minute, chance):
        etag = (await phone.ask("pad", scorer.state_path, etag=etag)).headers.get("etag", "")
    phone.hang_up()


async def _follow(minute, phone, standings, chance):
    etag, seen = "", []
    minute.sightings.append(seen)
    async for _ in _beats(minute, chance):
        answer = await phone.ask("poll", f"{standings}?live", etag=etag)
        if answer.status == 200:
            etag = answer.headers["etag"]
            minute.fragments.setdefault(etag, answer)
            seen.append((time.monotonic(), etag))
    phone.hang_up()


def _delays(minute):
    """For each game, the time until the last phone held a table that counted it."""

    @cache
    def played(etag):
        rows = [row for row in minute.fragments[etag].text.split("<tr") if RECORD.search(row)]
        return {
            html.unescape(NAME.search(row)[1]): sum(map(int, RECORD.search(row).groups(0)))
            for row in rows
        }

    def first_sight(seen, names, games):
        for when, etag in seen:
            if all(played(etag)[name] >= PLAYED_ROUNDS + games[name] for name in names):
                return when
        return float("inf")

    games = Counter()
    for ended, names, _ in minute.diary.finishes:
        games.update(names)
        if ended >= minute.starts:
            yield max(first_sight(seen, names, games) for seen in minute.sightings) - ended
