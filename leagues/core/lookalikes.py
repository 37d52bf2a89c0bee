"""Names that may be two spellings of one."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator

from leagues.core.names import name_key

_WORD = re.compile(r"[^\W_]+")
_SAME_FIRST_NAME = (
    "robert bob bobby rob, william bill billy will, richard dick rich rick, james jim jimmy, "
    "john jack johnny, michael mike, joseph joe, thomas tom, charles chuck charlie, edward ed ted, "
    "anthony tony, david dave, steven steve stephen, margaret peggy maggie, susan sue, "
    "elizabeth liz beth betty, katherine kate kathy, patricia pat patty, deborah debbie deb"
)
_NICKNAMES = {
    name: names.split()[0] for names in _SAME_FIRST_NAME.split(", ") for name in names.split()
}


class Lookalikes:
    """Finds the names that a new one may be another spelling of, without comparing it to all."""

    def __init__(self) -> None:
        self._by_key: defaultdict[str, list[str]] = defaultdict(list)

    def add(self, name: str) -> None:
        for key in _spelling_keys(name, looking_up=False):
            self._by_key[key].append(name)

    def of(self, name: str) -> list[str]:
        keys = _spelling_keys(name, looking_up=True)
        found = (other for key in keys for other in self._by_key.get(key, [])[:5])
        return [other for other in dict.fromkeys(found) if other != name][:5]


def _spelling_keys(name: str, *, looking_up: bool) -> Iterator[str]:
    """Keys that a name shares with its other spellings, the most reliable first."""
    letters = unicodedata.normalize("NFKD", name_key(name).replace("'", ""))
    parts = _WORD.findall("".join(c for c in letters if not unicodedata.combining(c)))
    if parts[:1] == ["the"]:
        parts.pop(0)
    if not parts:
        return
    whole = "".join(parts)
    yield f"spelt {whole}"
    if any(map(str.isdigit, whole)):
        # "Team 11" is not a typo for "Team 12".
        return
    yield f"words {sorted(parts)}"
    first, last = _NICKNAMES.get(parts[0], parts[0]), parts[-1]
    # A short form looks up long forms, and a long form looks up short ones.
    short, long = ("long", "short") if looking_up else ("short", "long")
    if len(parts) == 1:
        yield f"{short} {first}"
        # Ann and Anne, but not Dan and Don.
        yield f"{short} letters {whole}"
        if 3 < len(whole) < 8:
            yield from (f"{long} letters {whole[:x]}{whole[x + 1 :]}" for x in range(1, len(whole)))
    else:
        yield f"nickname {first} {last}"
        yield f"{long} {first}"
        yield f"{short if len(last) == 1 else long} {first} {last[0]}."
        yield f"{short if len(first) == 1 else long} {parts[0][0]}. {last}"
    # One letter wrong, missing, extra or out of place.
    if 7 <= len(whole) <= 40 and min(map(len, parts)) > 1:
        yield f"typo {whole}"
        yield from (f"typo {whole[:x]}{whole[x + 1 :]}" for x in range(len(whole)))
