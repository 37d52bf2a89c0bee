"""`pitchleague score`: game documents in, one result a line out."""

import json
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from itertools import chain
from pathlib import Path
from typing import IO, Any

from django.core.management import CommandParser

from pitchleague.plumbing.commands import Error, PlainCommand
from scoring.engine import Code, Refusal, score


class Command(PlainCommand):
    help = (
        "Score game documents: JSON, one a line or one spread over lines. Prints one result a "
        "line, and exits with 1 if any was refused. Needs no database."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "file", nargs="?", default="-", metavar="FILE", help="standard input if left out"
        )

    def handle(self, *args: Any, file: str, **options: Any) -> None:
        games = refused = 0
        plain_ascii = (getattr(self.stdout, "encoding", None) or "utf-8").lower() != "utf-8"
        with nullcontext(sys.stdin.buffer) if file == "-" else Path(file).open("rb") as source:
            for document in _documents(source):
                result = _result(document)
                games += 1
                refused += "error" in result
                self.stdout.write(json.dumps(result, ensure_ascii=plain_ascii))
        if refused:
            raise Error(f"{refused} of {games} refused.")


def _result(document: object) -> dict[str, Any]:
    try:
        return document.as_json() if isinstance(document, Refusal) else score(document)
    except Refusal as refusal:
        return refusal.as_json()


def _documents(source: IO[bytes]) -> Iterator[object]:
    """Each document, or a `Refusal` in the place of one that is not JSON."""
    lines = ((number, line) for number, line in enumerate(source, 1) if line.strip())
    for number, line in lines:
        if isinstance(_parse(line, number), Refusal):
            yield from _whole_input(line + source.read(), number)
        else:
            # One a line, so a file of any length is scored without being held in memory.
            yield from (_parse(text, at) for at, text in chain([(number, line)], lines))


def _whole_input(data: bytes, first: int) -> Iterator[object]:
    """Input whose first line is no document: one spread over lines, or a list with a bad start."""
    whole = _parse(data, first)
    if isinstance(whole, Refusal):
        if (encoding := json.detect_encoding(data)) != "utf-8":
            data = data.decode(encoding, "replace").encode()
        lines = enumerate(data.split(b"\n"), first)
        each = [_parse(line, number) for number, line in lines if line.strip()]
        if any(isinstance(document, dict) and "rules" in document for document in each):
            yield from each
            return
    yield whole


def _parse(data: bytes, first_line: int) -> object:
    try:
        return json.loads(data)
    except json.JSONDecodeError as error:
        line = first_line + error.doc.rstrip().count("\n", 0, error.pos)
        problem = f"Line {line} is not valid JSON: {error.msg.removesuffix(' at').lower()}."
    except UnicodeDecodeError:
        problem = f"Line {first_line} starts a game that is not UTF-8 text."
    except (ValueError, RecursionError):
        problem = f"Line {first_line} holds a number too long, or lists too deep, to be a game."
    return Refusal(problem, code=Code.MALFORMED)
