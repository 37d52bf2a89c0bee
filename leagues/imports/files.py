"""Any file to tabs. What it is comes from its content, since names and extensions lie."""

from leagues.imports import limits
from leagues.imports.cells import Tab
from leagues.imports.text import read_text
from leagues.imports.workbooks import OLD_OFFICE, ZIP, read_workbook
from leagues.problems import Problem


def read_tabs(data: bytes) -> list[Tab]:
    """The tabs that have anything in them: at least one."""
    limits.check_size(len(data))
    tabs = read_workbook(data) if data.startswith((ZIP, OLD_OFFICE)) else [read_text(data)]
    if filled := [tab for tab in tabs if tab.rows]:
        return filled
    raise Problem("The file is empty.")
