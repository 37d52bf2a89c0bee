"""Keeps keys, tokens and passwords out of the logs."""

import logging
import re

HIDDEN = "[hidden]"

_PASSWORD_IN_URL = re.compile(r"(?<=://)([^\s/:@]*):[^\s/]+@")
_QUERY = re.compile(r"(?<=\?)[\w%-]+=[^\s\"']*")
# 128 bits take 22 characters or more. A traceback's paths are quoted after `File`, and are spared.
_KEY_IN_PATH = re.compile(r'(File "[^"\n]*")|(?<=/)[\w:-]{22,}')
_API_TOKEN = re.compile(r"pitch_[\w-]{22,}")


def redact(text: str) -> str:
    text = _PASSWORD_IN_URL.sub(rf"\1:{HIDDEN}@", text)
    text = _QUERY.sub(HIDDEN, text)
    text = _API_TOKEN.sub(HIDDEN, text)
    return _KEY_IN_PATH.sub(lambda found: found[1] or HIDDEN, text)


class RedactingFormatter(logging.Formatter):
    """Works on the finished text, so that it covers every library and every traceback."""

    def format(self, record: logging.LogRecord) -> str:
        return redact(super().format(record))
