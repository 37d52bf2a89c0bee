"""Joins a script and the modules that it imports into one file, as it is served.

Plain http allows six requests at a time, so the pad's modules would take several round trips.
Each module becomes a function that returns its exports. It may use only `import { a } from`,
`import * as a from` and `export` before a declaration, and imports may not form a circle.
"""

import re
from graphlib import TopologicalSorter
from pathlib import Path

_IMPORT = re.compile(r'^import (?:\* as (\w+)|(\{[\w\s,]+\})) from "(\.[\w./-]+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export (?=(?:async function|function|class|const) (\w+))", re.MULTILINE)
_OTHER_FORM = re.compile(r"^(?:import|export)\b.*|\bimport[.(].*", re.MULTILINE)
# Only comments that have their lines to themselves, since any other might be part of a string.
_COMMENT_OR_INDENT = re.compile(r"^ *(?://.*|/\*(?:[^*]|\*(?!/))*\*/)\n|^ +", re.MULTILINE)


def joined(entry: Path) -> str:
    """One module that does what `entry` does."""
    texts: dict[Path, str] = {}
    order: TopologicalSorter[Path] = TopologicalSorter()
    paths = [entry.resolve()]
    for path in paths:
        texts[path] = _COMMENT_OR_INDENT.sub("", path.read_text(encoding="utf-8"))
        imported = [_source(path, found) for found in _IMPORT.finditer(texts[path])]
        order.add(path, *imported)
        paths += [each for each in imported if each not in paths]
    names = {path: f"${number}" for number, path in enumerate(paths)}
    return "".join(_as_function(path, texts[path], names) for path in order.static_order())


def _source(importer: Path, statement: re.Match[str]) -> Path:
    return (importer.parent / statement[3]).resolve()


def _as_function(path: Path, text: str, names: dict[Path, str]) -> str:
    def declaration(found: re.Match[str]) -> str:
        return (
            f"const {found[1] or found[2].replace(' as ', ': ')} = {names[_source(path, found)]};"
        )

    body = _EXPORT.sub("", _IMPORT.sub(declaration, text))
    if other := _OTHER_FORM.search(body):
        raise ValueError(f"{path.name} cannot be joined, because of `{other[0]}`.")
    exports = ", ".join(_EXPORT.findall(text))
    return (
        f"// {path.name}\nconst {names[path]} = (() => {{\n{body}return {{ {exports} }};\n}})();\n"
    )
