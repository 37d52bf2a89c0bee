"""tsc checks only the scripts that ask for it, so a new one must not forget to."""

from tests.requirements import ROOT


def test_every_new_script_asks_for_type_checks():
    listed = (ROOT / "tests/untyped_scripts.txt").read_text(encoding="utf-8").splitlines()
    untyped = {
        path.relative_to(ROOT).as_posix()
        for folder in ("leagues", "pitchleague", "scoring", "tests")
        for pattern in ("*.js", "*.mjs")
        for path in (ROOT / folder).rglob(pattern)
        if not path.read_text(encoding="utf-8").startswith("// @ts-check\n")
    }

    assert untyped == {line for line in listed if line[0] != "#"}, "Start it with // @ts-check."
