"""A page as a person reads it."""

import re
from html import unescape

_INLINE = re.compile(r"</?(?:a|b|i|abbr|em|strong)\b[^>]*>")
_TAG = re.compile(r"<[^>]*>")


def words(response):
    """The text of a response, on one line with single spaces."""
    return " ".join(unescape(_TAG.sub(" ", _INLINE.sub("", response.text))).split())
