"""A row of the standings as HTML. A template takes several times as long, for every row."""

from html import escape

from django.utils.safestring import SafeString

from leagues.standings.table import TableRow


def row_html(row: TableRow, *, odds: str | None = None, cut: bool = False) -> SafeString:
    """`cut` is for the last row above the line. With no `odds`, it has no such column."""
    name, note, tie, record = map(escape, (row["name"], row["note"], row["tie"], row["record"]))
    up, down, above_line = row["up"], row["down"], ' class="cut"' * cut
    up = up and f'<small\nclass="up" role="img" aria-label="up {up}">▲{up}</small>'
    down = down and f'<small\nclass="red" role="img" aria-label="down {down}">▼{down}</small>'
    dagger = tie and '<sup\nrole="img" aria-label="level with another">†</sup>'
    note, tie = note and f"\n<small>{note}</small>", tie and f'<p class="tie">{tie}</p>'
    chance = "" if odds is None else f'<td class="odds">{escape(odds)}</td>'
    return SafeString(f"""<tr data-entries="{row["id"]}"{above_line}>
<td class="rank">{row["rank"]}{up}{down}</td>
<td class="who"><details id="row-{row["id"]}"><summary><b>{name}{dagger}</b>{note}{row["form"]}\
</summary>
<div>{tie}<p class="muted">{record}</p>
<a href="{escape(row["url"])}">Matches and players</a></div></details></td>
{row["cells"]}{chance}</tr>""")
