"""Names this exact build, for ETags and for the addresses of static files."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

from pitchleague import __version__


def release_name(folders: Iterable[Path]) -> str:
    """The version and a digest of the folders' files, so that an edited page is never stale."""
    digest = hashlib.sha256()
    for folder in folders:
        for path in sorted(folder.rglob("*.*")):
            digest.update(path.read_bytes())
    return f"{__version__}-{digest.hexdigest()[:8]}"
