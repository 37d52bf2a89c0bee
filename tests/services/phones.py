"""A hall of phones, making the requests that the pad and the standings page make."""

import asyncio
import gzip
import json
import re
import time
import uuid
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from http.cookies import SimpleCookie

from scoring.engine import resolve_rules
from scoring.engine.simulation import simulate_lines

PATIENCE_SECONDS = 10
RETRY_SECONDS = 0.3


@dataclass(frozen=True)
class Answer:
    status: int  # 0 when there was none.
    headers: dict = field(default_factory=dict)
    body: bytes = b""

    @property
    def text(self):
        packed = self.headers.get("content-encoding") == "gzip"
        return (gzip.decompress(self.body) if packed else self.body).decode()


@dataclass
class Diary:
    """What the phones saw."""

    seconds: dict = field(default_factory=lambda: defaultdict(list))  # By kind of request.
    failures: Counter = field(default_factory=Counter)  # By kind and status.
    acknowledged: dict = field(default_factory=lambda: defaultdict(list))  # Line ids, by game.
    finishes: list = field(default_factory=list)  # When, the sides' names, and the winner's.

    @property
    def hands(self):
        return sum(map(len, list(self.acknowledged.values())))


class Phone:
    """One kept-alive connection. A full HTTP client would use the cores that are being measured."""

    def __init__(self, port, diary, cookies=None):
        self.port, self.diary, self.cookies = port, diary, dict(cookies or {})
        self._reader = self._writer = None

    async def ask(self, kind, path, document=None, etag=""):
        started = time.perf_counter()
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                answer = await self._exchange(path, document, etag)
        except (OSError, asyncio.IncompleteReadError):
            self.hang_up()
            answer = Answer(0)
        self.diary.seconds[kind].append(time.perf_counter() - started)
        if not 200 <= answer.status < 400:
            self.diary.failures[kind, answer.status] += 1
        return answer

    async def insist(self, kind, path, document=None):
        """Send again until the server answers, as the pad's outbox does."""
        while (answer := await self.ask(kind, path, document)).status in {0, 503}:
            await asyncio.sleep(RETRY_SECONDS)
        assert answer.status < 400, (path, answer.status, answer.text)
        return answer

    def hang_up(self):
        if self._writer:
            self._writer.close()
        self._reader = self._writer = None

    async def _exchange(self, path, document, etag):
        if self._reader is None or self._reader.at_eof():
            self.hang_up()
            self._reader, self._writer = await asyncio.open_connection("127.0.0.1", self.port)
        reader, body = self._reader, json.dumps(document) if document else ""
        lines = [
            f"{'POST' if body else 'GET'} {path} HTTP/1.1",
            "Host: localhost",
            "Accept-Encoding: gzip",
            "Cookie: " + "; ".join(f"{name}={value}" for name, value in self.cookies.items()),
            *([f"If-None-Match: {etag}"] if etag else []),
            *(["Content-Type: application/json", f"Content-Length: {len(body)}"] if body else []),
        ]
        self._writer.write("\r\n".join([*lines, "", body]).encode())
        status, *fields = (await reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
        headers = {}
        for name, _, value in (line.partition(": ") for line in fields):
            headers[name.lower()] = value
            if name.lower() == "set-cookie":
                self.cookies |= {key: cookie.value for key, cookie in SimpleCookie(value).items()}
        length = 0 if " 304 " in status else int(headers.get("content-length", 0))
        return Answer(int(status.split()[1]), headers, await reader.readexactly(length))


class Scorer(Phone):
    """Scans a table's card and plays each game that it leads to."""

    game = None

    async def play(self, card, may_go_on):
        """`await may_go_on()` comes before each hand, and sets the pace."""
        while True:
            pad = (await self.insist("scan", card)).headers["location"]
            self.game = re.search(r"[0-9a-f-]{36}", pad)[0]
            state = json.loads((await self.insist("pad", self.state_path)).text)
            assert not state["finished"], "The scene has too few rounds."
            names, after = [" & ".join(side) for side in state["sides"]], None
            for line in simulate_lines(resolve_rules(state["rules"]), state["sides"], str(names)):
                if not await may_go_on():
                    return self.hang_up()
                sent = {"id": str(uuid.uuid4()), "after": after, "line": line}
                answer = await self.insist("save", f"/api/v1/games/{self.game}/hands/", sent)
                self.diary.acknowledged[self.game].append(after := sent["id"])
            [winner] = json.loads(answer.text)["winners"]
            self.diary.finishes.append((time.monotonic(), names, names[winner]))

    @property
    def state_path(self):
        return f"/g/{self.game}/pad/state/"
