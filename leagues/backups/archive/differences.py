"""Says in words what a backup would undo and bring back."""

from collections.abc import Iterator

from leagues.backups.archive.outlines import Outline
from leagues.backups.archive.upgrades import ArchiveRow
from leagues.clubs.services.typed_names import FORMER_PLAYER
from leagues.core.names import in_name_order
from scoring.engine.wording import counted, listed

_MOST_NAMED = 30


def differences(backup: Outline, today: Outline) -> list[str]:
    lost_sheets = [game for game, last in today.sheets.items() if backup.sheets.get(game) != last]
    lost = [
        *(name for slug, name in today.competitions.items() if slug not in backup.competitions),
        *_records_only_in(today, backup),
        *_some(len(_ids(today.players) - _ids(backup.players)), "new player"),
        *_some(len(lost_sheets), "game", "what was scored in {}"),
    ]
    back = [
        *(name for slug, name in backup.competitions.items() if slug not in today.competitions),
        *_some(len(backup.sheets.keys() - today.sheets.keys()), "game"),
        *_records_only_in(backup, today),
    ]
    return [
        *([f"Lost: {listed(lost)}."] if lost else []),
        *([f"Brought back: {listed(back)}."] if back else []),
        *_names(backup.players, today.players),
    ]


def erased_since(
    backup: list[ArchiveRow], today: list[ArchiveRow]
) -> list[tuple[ArchiveRow, ArchiveRow]]:
    """Each player who is named in the backup and erased today, as they were and as they are."""
    by_id = {row["stable_id"]: row for row in today}
    pairs = [(old, by_id[old["stable_id"]]) for old in backup if old["stable_id"] in by_id]
    same_name = [old["name"] == now["name"] for old, now in pairs if not _is_erased(now)]
    if same_name.count(False) > same_name.count(True):
        return []  # Two sites of release 1.0.0 gave the same ids to different people.
    return [(old, now) for old, now in pairs if _is_erased(now) and not _is_erased(old)]


def staying_erased(erased: list[tuple[ArchiveRow, ArchiveRow]]) -> list[str]:
    names = in_name_order(now["name"] for _, now in erased)
    return [f"Players who were erased since stay erased: {listed(names)}."] if names else []


def _names(backup: list[ArchiveRow], today: list[ArchiveRow]) -> Iterator[str]:
    erased = erased_since(backup, today)
    yield from staying_erased(erased)
    named = {old["name"] for old in backup if not _is_erased(old)}
    named -= {old["name"] for old, _ in erased}
    if back := in_name_order(named - {now["name"] for now in today}):
        more = _some(max(0, len(back) - _MOST_NAMED), "other")
        shown = listed([*back[:_MOST_NAMED], *more])
        yield f"Names that the club no longer has come back: {shown}."


def _records_only_in(one: Outline, other: Outline) -> Iterator[str]:
    for noun, records in one.records.items():
        yield from _some((records - other.records[noun]).total(), noun)


def _is_erased(player: ArchiveRow) -> bool:
    return bool(FORMER_PLAYER.fullmatch(player["name"]))


def _ids(players: list[ArchiveRow]) -> set[str]:
    return {row["stable_id"] for row in players}


def _some(number: int, noun: str, wording: str = "{}") -> list[str]:
    return [wording.format(counted(number, noun))] if number else []
