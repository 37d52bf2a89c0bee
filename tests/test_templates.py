import re
from pathlib import Path

from django.conf import settings

FOLDER = Path(settings.TEMPLATES[0]["DIRS"][0])


def lines(pattern):
    found = [
        (f"{path.relative_to(FOLDER)}:{number}", line)
        for path in sorted(FOLDER.rglob(pattern))
        for number, line in enumerate(path.read_text("utf-8").splitlines(), start=1)
    ]
    assert found
    return found


def test_no_template_line_is_over_120_characters():
    assert [where for where, line in lines("*.[ht]*") if len(line) > 120] == []


def test_no_page_turns_escaping_off():
    unescaped = re.compile(r"autoescape\s+off|\|\s*safe")

    assert [where for where, line in lines("*.html") if unescaped.search(line)] == []
