import logging

import pytest
from django.conf import settings

from pitchleague.logs import redact

KEY = "q3-Zk_0aB9xYw7LmN2pRsA"


@pytest.mark.parametrize(
    ("text", "logged"),
    [
        (f"Server Error: /t/{KEY}/", "Server Error: /t/[hidden]/"),
        (f'"GET /pad/?key={KEY}&a=1 HTTP/1.1"', '"GET /pad/?[hidden] HTTP/1.1"'),
        ("Cannot connect to redis://:p@ss@redis/0", "Cannot connect to redis://:[hidden]@redis/0"),
        (f"Bearer pitch_{KEY}", "Bearer [hidden]"),
        ("Server Error: /c/demo/winter-league/", "Server Error: /c/demo/winter-league/"),
        ('File "/a/a_module_with_a_long_name.py"', 'File "/a/a_module_with_a_long_name.py"'),
    ],
)
def test_secrets_are_hidden_and_the_rest_is_kept(text, logged):
    assert redact(text) == logged


def test_no_log_handler_skips_the_redaction():
    assert {handler["formatter"] for handler in settings.LOGGING["handlers"].values()} == {
        "redacting"
    }
    assert logging.getLogger("django").handlers == []
