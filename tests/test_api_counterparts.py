"""Whatever an organiser can do on the pages, the API can."""

from tests.api_counterparts import COUNTERPARTS, PAGES_ONLY
from tests.every_form import FORMS
from tests.requirements import ROOT


def test_every_form_has_an_operation_or_a_reason():
    listed = " ".join([*COUNTERPARTS.values(), *PAGES_ONLY.values()]).split()

    assert sorted(listed) == sorted(FORMS), "List each form once, in tests/api_counterparts.py."


def test_each_of_those_operations_exists():
    surface = (ROOT / "tests" / "public_surface.txt").read_text(encoding="utf-8").splitlines()

    assert [each for each in COUNTERPARTS if each.replace(" ", " /api/v1/") not in surface] == []
