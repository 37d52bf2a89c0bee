"""Turns a Markdown file of docs/ into HTML. The help is the index and the pages that it links to.

The files are written for GitHub, so headings get GitHub's anchors and links are rewritten.
"""

import re
import struct
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import cycle, pairwise
from pathlib import Path
from urllib.parse import urlsplit

from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString
from markdown_it import MarkdownIt
from markdown_it.token import Token

from pitchleague.help.sections import section_address

_PACKAGE = Path(__file__).resolve().parent.parent
# The wheel carries the manual inside the package; a checkout has it at its root.
DOCS = next(folder for folder in (_PACKAGE / "docs", _PACKAGE.parent / "docs") if folder.is_dir())
INDEX = "README"
# Screenshots have this many pixels for each pixel of the page that they show.
PICTURE_SCALE = 1.5

_MARKDOWN = MarkdownIt("js-default")  # It has tables, and shows raw HTML as text.
_PAGE_LINK = re.compile(r"([\w-]+)\.md(#.*)?")


@dataclass(frozen=True)
class Heading:
    level: int
    text: str
    anchor: str


@dataclass(frozen=True)
class HelpPage:
    title: Heading
    sections: list[Heading]
    html: SafeString


def parse(path: Path) -> list[Token]:
    return _MARKDOWN.parse(path.read_text(encoding="utf-8"))


def link_targets(tokens: Sequence[Token]) -> list[str]:
    """The addresses of its links and pictures, as written."""
    found = (each.attrs.get("href") or each.attrs.get("src") for each in _inline(tokens))
    return [str(address) for address in found if address]


def anchor_headings(tokens: Sequence[Token]) -> list[Heading]:
    """Gives each heading the id that GitHub would, and lists them."""
    headings, seen = [], Counter[str]()
    for opening, inline in pairwise(tokens):
        if opening.type == "heading_open":
            text = _text(inline)
            slug = re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-")
            opening.attrs["id"] = anchor = f"{slug}-{seen[slug]}" if seen[slug] else slug
            seen[slug] += 1
            headings.append(Heading(int(opening.tag[1]), text, anchor))
    return headings


@cache
def page_names() -> frozenset[str]:
    links = map(_PAGE_LINK.fullmatch, link_targets(parse(DOCS / f"{INDEX}.md")))
    return frozenset(link[1] for link in links if link)


@cache
def help_page(name: str) -> HelpPage:
    tokens = parse(DOCS / f"{name}.md")
    title, *sections = anchor_headings(tokens)
    _label_cells(tokens)
    _rewrite_links(tokens)
    # The template shows the title, which is the first three tokens, above the contents.
    html = _MARKDOWN.renderer.render(tokens[3:], _MARKDOWN.options, {})
    return HelpPage(title, sections, SafeString(html))


def _inline(tokens: Sequence[Token]) -> Iterator[Token]:
    return (child for token in tokens for child in token.children or ())


def _text(token: Token) -> str:
    return "".join(child.content or " " * (child.tag == "br") for child in _inline([token]))


def _label_cells(tokens: Sequence[Token]) -> None:
    """A narrow screen shows each row as a block, with the column's heading beside each cell."""
    headings: list[str] = []
    labels: Iterator[str] = iter(())
    for at, token in enumerate(tokens):
        token.attrs.pop("style", None)  # A column's alignment, which the site's policy forbids.
        if token.type == "table_open":
            headings = []
        elif token.type == "th_open":
            headings.append(_text(tokens[at + 1]))
            if not headings[-1]:  # A screen reader would announce an empty heading.
                token.tag = tokens[at + 2].tag = "td"
        elif token.type == "tbody_open":
            labels = cycle(headings)
        elif token.type == "td_open":
            token.attrs["data-label"] = next(labels)


def _rewrite_links(tokens: Sequence[Token]) -> None:
    address = None
    for token in _inline(tokens):
        if token.type == "image":
            _replace(token, _picture(str(token.attrs["src"]), _text(token)))
        elif token.type == "link_open":
            if address := _address(str(token.attrs["href"])):
                token.attrs["href"] = address
            else:
                _replace(token, "")
        elif token.type == "link_close" and not address:
            manual = section_address("#the-technical-manual")
            _replace(token, format_html(' (see the <a href="{}">technical manual</a>)', manual))


def _replace(token: Token, html: str) -> None:
    token.type, token.content = "html_inline", html


def _address(href: str) -> str | None:
    """Where a link leads in the product. None for a file that is only in the source code."""
    if href.startswith("#") or urlsplit(href).scheme:
        return href
    link = _PAGE_LINK.fullmatch(href)
    if link and link[1] in {INDEX, *page_names()}:
        return section_address(("" if link[1] == INDEX else link[1]) + (link[2] or ""))
    return None


def _picture(source: str, description: str) -> str:
    """It links to itself, for a closer look. With its size given, the text never jumps."""
    pixels = struct.unpack(">II", (DOCS / source).read_bytes()[16:24])  # From the PNG's header.
    return format_html(
        '<a class="picture" href="{0}"><img src="{0}" alt="{1}" width="{2}" height="{3}">'
        '<small class="no-print">A picture. Press it to enlarge.</small></a>',
        reverse("help-picture", args=[Path(source).stem]),
        description,
        *(round(length / PICTURE_SCALE) for length in pixels),
    )
