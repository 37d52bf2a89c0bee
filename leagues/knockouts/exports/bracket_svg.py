"""A bracket as SVG. Colours are attributes, so a file stands alone and a page can restyle it."""

import unicodedata
from xml.etree.ElementTree import Element, SubElement, tostring

from leagues.core.fitting import one_line
from leagues.knockouts.drawing import layout
from leagues.knockouts.drawing.boxes import Bracket
from leagues.knockouts.drawing.layout import BOX_WIDTH, ROW_HEIGHT, Layout, Placed, Role, Text

PAPER, CARD, WON = "#f5efe1", "#fffcf5", "#e3eedf"
INK, MUTED, LINE, FELT = "#1f2420", "#5a5f55", "#82806f", "#14603f"
INKS = {Role.HEADING: FELT, Role.NAME: INK, Role.SCORE: INK}
ANCHORS = {0: "start", 0.5: "middle", 1: "end"}
BORDER, TITLE_HEIGHT, LEAST_WIDTH = 20, 64, 520


def bracket_drawing(bracket: Bracket, part: Layout | None = None) -> str:
    """An `<svg>` element to put in a page. A large bracket is drawn only in parts."""
    if bracket.is_large and not part:
        return ""
    drawn = part or layout.lay_out(layout.panels(bracket))
    svg = _canvas(bracket, drawn.width, drawn.height)
    columns = len({placed.x for placed in drawn.boxes})
    if columns > 4:
        svg.set("class", f"bracket-drawing {'vast' if columns > 6 else 'wide'}")
    _draw(svg, drawn)
    return tostring(svg, encoding="unicode")


def bracket_svg(bracket: Bracket) -> bytes:
    """A file of its own, with a title and a background."""
    drawings = [layout.lay_out(layout.panels(part)) for part in bracket.parts]
    inner = max(LEAST_WIDTH, *(drawn.width for drawn in drawings))
    width = inner + 2 * BORDER
    height = BORDER + sum(TITLE_HEIGHT + drawn.height + BORDER for drawn in drawings)
    svg = _canvas(bracket, width, height)
    _add(svg, "rect", width=width, height=height, fill=PAPER)
    left = BORDER + layout.MARGIN
    top: float = BORDER
    for part, drawn in zip(bracket.parts, drawings, strict=True):
        summary = f"{part.winner_is}: {part.champion}" if part.champion else part.kind
        _write(svg, Text(Role.HEADING, part.title, left, top + 12, inner, 24, bold=True))
        _write(svg, Text(Role.CAPTION, summary, left, top + 40, inner, 15))
        _draw(_add(svg, "g", transform=f"translate({BORDER} {top + TITLE_HEIGHT:g})"), drawn)
        top += TITLE_HEIGHT + drawn.height + BORDER
    document: bytes = tostring(svg, encoding="utf-8", xml_declaration=True)
    return document


def _canvas(bracket: Bracket, width: float, height: float) -> Element:
    attributes = {
        "xmlns": "http://www.w3.org/2000/svg",
        "class": "bracket-drawing",
        "viewBox": f"0 0 {width:g} {height:g}",
        "width": f"{width:g}",
        "height": f"{height:g}",
        "font-family": "system-ui, sans-serif",
        "role": "img",
    }
    svg = Element("svg", attributes)
    SubElement(svg, "title").text = one_line(f"{bracket.title}: the bracket")
    return svg


def _draw(parent: Element, drawn: Layout) -> None:
    rules = (f"M{h.x:g} {h.y + 13:g}h{BOX_WIDTH}" for h in drawn.headings)
    _add(parent, "path", class_="round-rule", d="".join(rules), stroke=FELT)
    for heading in drawn.headings:
        _write(parent, heading)
    paths = (layout.link_corners(*ends) for ends in drawn.links)
    links = "".join("M" + " ".join(f"{x:g} {y:g}" for x, y in corners) for corners in paths)
    _add(parent, "path", class_="link", d=links, fill="none", stroke=LINE, stroke_width=1.5)
    for placed in drawn.boxes:
        _draw_box(parent, placed)


def _draw_box(parent: Element, placed: Placed) -> None:
    box, x, y = placed.box, placed.x, placed.y
    group = _add(parent, "g", class_="match" + " playing" * box.live, data_match=box.number)
    for text in layout.caption_texts(placed, box.status):
        _write(group, text)
    for side, row in enumerate(box.rows):
        top = y + side * ROW_HEIGHT
        line = _add(group, "g", class_="side" + " won" * row.won + " out" * row.out)
        if row.name:
            line.set("data-entries", str(row.entrant))
            SubElement(line, "title").text = one_line(row.name)
        fill = WON if row.won else CARD
        _add(line, "rect", x=x, y=top, width=BOX_WIDTH, height=ROW_HEIGHT, fill=fill)
        for text in layout.row_texts(row, x, top):
            _write(line, text)
    frame = f"M{x:g} {y:g}h{BOX_WIDTH}v{2 * ROW_HEIGHT}H{x:g}zm0 {ROW_HEIGHT}h{BOX_WIDTH}"
    _add(group, "path", class_="frame", d=frame, fill="none", stroke=FELT if box.live else LINE)


def _write(parent: Element, text: Text) -> None:
    def measure(words: str) -> float:
        return sum(map(_letter_width, words)) * (1.12 if text.bold else 1)

    for line, size, y in text.lines(measure):
        element = _add(parent, "text", class_=text.role, x=text.anchor, y=y, font_size=size)
        element.set("fill", INKS.get(text.role, MUTED))
        if text.align:
            element.set("text-anchor", ANCHORS[text.align])
        if text.bold:
            element.set("font-weight", "bold")
        element.text = line


def _letter_width(letter: str) -> float:
    """A generous guess, as a share of the size, since the reader's own font will be used."""
    if letter in " .,'’-fijlrtI":
        return 0.34
    if letter in "mwMW@…жмфшщыюЖМФШЩЫЮ" or unicodedata.east_asian_width(letter) in "WF":
        return 1
    return 0.74 if letter.isupper() or letter == "&" else 0.62


def _add(parent: Element, tag: str, **attributes: str | float) -> Element:
    element = SubElement(parent, tag)
    for name, value in attributes.items():
        written = value if isinstance(value, str) else f"{round(value, 1):g}"
        element.set(name.rstrip("_").replace("_", "-"), written)
    return element
