"""The manual's examples run, and its tables are complete."""

import doctest
import json
import re
import subprocess
import sys

from scoring import engine
from tests.requirements import ROOT

ENGINE = (ROOT / "docs" / "engine.md").read_text(encoding="utf-8")
RULES = (ROOT / "docs" / "rule-sets.md").read_text(encoding="utf-8")


def test_the_python_examples_run():
    result = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(ENGINE, {}, "", "", 0))

    assert result.attempted > 10
    assert result.failed == 0


def test_the_shell_example_is_true():
    document, result = re.search(r"echo '(.*)' \| pitchleague score\n(.*)", ENGINE).groups()

    assert engine.score(json.loads(document)) == json.loads(result)


def test_every_public_name_and_code_is_documented():
    assert [n for n in (*engine.__all__, *engine.Code) if not re.search(rf"`{n}\b", ENGINE)] == []


def test_every_field_and_preset_is_documented():
    fields = [*engine.Rules.model_fields, *(f"moon.{name}" for name in engine.Moon.model_fields)]
    assert [name for name in fields if f"`{name}`" not in RULES] == []

    for key, preset in engine.PRESETS.items():
        bid, target = preset.rules.min_bid or "none", preset.rules.target
        assert re.search(rf"\| `{key}` \| [^|]+ \| {bid} \| {target} \|", RULES)


def test_the_engine_works_without_django():
    code = "import sys, scoring.engine; sys.exit('django' in sys.modules)"

    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=False).returncode == 0
