import subprocess

import pytest

from scoring.joined_scripts import joined
from tests.requirements import require_node


def test_modules_keep_their_own_names_and_share_one_copy_of_an_import(tmp_path):
    modules = {
        "main.js": """import { add as plus,
  seen } from "./sub/a.js";
import * as b from "./b.js";
/** Left out. */
const own = "http://main /* kept */";
plus(); b.add();
console.log(own, seen.join());
""",
        "sub/a.js": """const own = "a";
export const seen = [];
export function add() { seen.push(own); }
""",
        "b.js": """import { seen } from "./sub/a.js";
const own = "b"; // Kept.
export async function add() { seen.push(own); }
""",
    }
    (tmp_path / "sub").mkdir()
    for name, text in modules.items():
        (tmp_path / name).write_text(text)

    script = joined(tmp_path / "main.js")

    said = subprocess.check_output([require_node(), "--input-type=module"], input=script, text=True)
    assert said == "http://main /* kept */ a,b\n"
    assert "Left out" not in script


@pytest.mark.parametrize(
    "line",
    ["export let a;", "export default 1;", 'import a from "./a.js";', 'f(import("./a.js"));'],
)
def test_a_form_that_would_change_its_meaning_is_refused(tmp_path, line):
    (tmp_path / "main.js").write_text(line)

    with pytest.raises(ValueError, match="cannot be joined"):
        joined(tmp_path / "main.js")
