import pytest

from leagues.core.fitting import Fitted, fit


@pytest.mark.parametrize(
    ("text", "wrap", "expected"),
    [
        ("", False, Fitted(("",), 10)),
        ("Ann", False, Fitted(("Ann",), 10)),
        ("Ann & Calvin", False, Fitted(("Ann & Calvin",), 8)),
        ("Annabelle & Calvin", False, Fitted(("Annabelle &…",), 8)),
        ("Annabelle & Calvin", True, Fitted(("Annabelle", "& Calvin"), 8)),
        ("Annabelle Featherstone & Cal", True, Fitted(("Annabelle Feath…", "& Cal"), 6)),
        ("The Old Mill Moonshooters", True, Fitted(("The Old Mill", "Moonshooters"), 8)),
        ("x" * 30, True, Fitted(("x" * 15, "x" * 15), 6.4)),
        ("Zoe\u0308\x00\n Li", False, Fitted(("Zoë Li",), 10)),
    ],
)
def test_text_shrinks_then_wraps_then_is_cut(text, wrap, expected):
    assert fit(text, 96, len, size=10, smallest=8, wrap=wrap) == expected
