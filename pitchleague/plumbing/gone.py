"""A row that was there when a request began, and was deleted while it waited for a lock."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from django.core.exceptions import ObjectDoesNotExist
from django.http import Http404

logger = logging.getLogger(__name__)


class Gone(Http404):
    """A 404 whose message is for people."""

    def __init__(self) -> None:
        super().__init__(
            "Nothing was saved: that has just been deleted, or replaced by a new draw or a "
            "restored backup. Load the page again."
        )


@contextmanager
def unless_gone() -> Iterator[None]:
    """Around reading rows again under a lock."""
    try:
        yield
    except ObjectDoesNotExist as error:
        logger.warning("A row was missing under its lock.", exc_info=True)
        raise Gone from error
