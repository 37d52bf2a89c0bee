"""The desk's buttons and links, as values. `nights/_button.html` draws one."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from leagues.matches.queries import ListedMatch
from leagues.matches.seen import seen_text
from leagues.nights.queries import Tonight


@dataclass(frozen=True)
class Button:
    """A link to `url` or, given the name and value that it `posts`, a button."""

    label: str
    url: str
    css: str = "quiet small"
    posts: tuple[str, object] | None = None
    about: str = ""
    """Added to the label for screen readers, where a list has many such buttons."""


def round_button(tonight: Tonight, number: int, step: str, label: str, css: str) -> Button:
    """`step` is one of those in `actions.run_round`."""
    return Button(label, tonight.url("run-round", step=step), css, ("round", number))


def confirm_button(tonight: Tonight, matches: Sequence[ListedMatch], label: str) -> Button:
    """It names the results that it showed, so that it confirms no others."""
    seen = json.dumps({match.id: seen_text(match) for match in matches})
    return Button(label, tonight.url("let-stand"), "small", ("results", seen))
