"""Every script and stylesheet runs on iOS 15 and Chrome 90. The checker is old_browsers.mjs."""

import json
import subprocess

import pytest

from tests.requirements import ROOT, require_node

# What an old browser does in place of each.
HARMLESS = {
    "accent-color": "ticks boxes in its own colour",
    "break-after: avoid": "may end a printed page with a heading",
    "cursor: default": "has no pointer",
    "cursor: not-allowed": "has no pointer",
    "cursor: pointer": "has no pointer",
    "overflow-wrap: anywhere": "inherits break-word from the body",
    "overscroll-behavior-y": "reloads the pad when it is pulled down, and keeps its hands",
    "text-size-adjust": "may enlarge text when turned sideways",
    ":focus-visible": "draws its own focus ring",
    "@page": "prints with its own margins",
}
GUARDED = {
    "leagues/tv.js": {"exitFullscreen", "fullscreenElement", "requestFullscreen"},  # no button
    "scoring/pad/main.js": {"showModal"},  # the plain form
    "scoring/pad.css": {":backdrop"},  # likewise
}
SAMPLES = {
    "new.css": (
        """a:has(b), p { width: 9cqw; color: color-mix(in srgb, red, blue); & i { top: 0 } }
        @container (min-width: 1rem) { a { top: 0; top: calc(var(--a) + 1dvh) } }""",
        {":has", "cqw", "color-mix()", "nesting", "@container", "dvh"},
    ),
    "careful.css": (
        "a { top: 1vh; top: 1svh } @supports selector(:has(a)) { a:has(b) { top: 0 } }",
        set(),
    ),
    "new.js": (
        """form.requestSubmit(event.submitter); structuredClone(list.at(-1)); Object.hasOwn(a, "b");
        AbortSignal.timeout(1); a.closest("p:has(b)");""",
        {"requestSubmit", "submitter", "structuredClone", "at", "hasOwn", "timeout", ":has"},
    ),
    "careful.js": ("navigator.wakeLock?.request(); form.requestSubmit?.(); ({ at: 1 }).at", set()),
}


@pytest.mark.drill
def test_nothing_too_new_is_used_without_a_fallback(tmp_path):
    node = require_node("@mdn/browser-compat-data", "acorn", "css-tree")
    ours = {
        path.relative_to(folder).as_posix(): path
        for folder in ROOT.glob("[a-z]*/static")
        for path in folder.rglob("*")
        if path.suffix in (".css", ".js")
    }
    for name, (text, _) in SAMPLES.items():
        (tmp_path / name).write_text(text)
    paths = ours | {name: tmp_path / name for name in SAMPLES}

    answer = subprocess.check_output([node, ROOT / "tests/old_browsers.mjs", *paths.values()])

    found = dict(zip(paths, map(set, json.loads(answer).values()), strict=True))
    assert {name: found[name] for name in SAMPLES} == {n: new for n, (_, new) in SAMPLES.items()}
    assert "site.css" in ours
    faults = {name: found[name] - HARMLESS.keys() - GUARDED.get(name, set()) for name in ours}
    assert {name: features for name, features in faults.items() if features} == {}
