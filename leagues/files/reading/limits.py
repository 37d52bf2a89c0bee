"""How much file is too much, and the refusals that say so."""

from scoring.engine import Refusal

FILE_BYTES = 10 * 1024 * 1024
UNPACKED_BYTES = 100 * 1024 * 1024
ROWS = 100_000
# Titles, notes and the headings come on top of the rows.
PREAMBLE_ROWS = 30
COLUMNS = 400
CELLS = 2_500_000


def too_large(cause: str) -> Refusal:
    return Refusal(f"{cause} Split it, or remove what is not needed.")


def check_size(size: int) -> None:
    if size > FILE_BYTES:
        raise too_large(f"The file is larger than {FILE_BYTES // 2**20} MB.")


def check_rows(count: int, *, preamble: int = PREAMBLE_ROWS) -> None:
    if count > ROWS + preamble:
        raise too_large(f"The file has more than {ROWS:,} rows.")


def check_columns(count: int) -> None:
    if count > COLUMNS:
        raise too_large(f"The file has more than {COLUMNS} columns.")


def check_cells(count: int) -> None:
    if count > CELLS:
        raise too_large(f"The file has more than {CELLS:,} cells.")
