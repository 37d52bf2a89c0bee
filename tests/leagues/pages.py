"""Reads a page as a person would."""

import re
from html import unescape


def text_of(response):
    """The page's words, with one space wherever there was a tag."""
    assert response.status_code == 200
    words = unescape(re.sub(r"<[^>]*>", " ", response.text))
    return re.sub(r" ([,.:])", r"\1", " ".join(words.split()))
