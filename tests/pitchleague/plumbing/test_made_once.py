import threading
from concurrent.futures import ThreadPoolExecutor

from django.core.cache import cache

from pitchleague.plumbing import made_once as module
from pitchleague.plumbing.made_once import made_once


def test_it_is_made_again_only_for_another_name_or_version():
    asked = [("a", 1), ("a", 1), ("b", 1), ("a", 2), ("b", 1)]

    answers = [made_once(*each, lambda at=at: at) for at, each in enumerate(asked)]

    assert answers == [0, 0, 2, 3, 2]


def test_those_who_ask_together_share_one_making(monkeypatch):
    together, lock_for, made = threading.Barrier(3), module._lock_for, []
    lock = lock_for("any")
    # All three have found nothing kept before any of them makes it.
    monkeypatch.setattr(module, "_lock_for", lambda key: (together.wait(60), lock)[1])

    with ThreadPoolExecutor(3) as visitors:
        list(visitors.map(lambda _: made_once("a", 1, lambda: made.append(1)), range(3)))

    assert made == [1]


def test_the_cache_drops_the_least_used_to_keep_within_its_bytes(monkeypatch):
    monkeypatch.setattr(module, "MOST_BYTES", 3500)
    cache.set_many({name: bytes(1000) for name in "abc"})
    cache.get("a")

    cache.set("d", bytes(1000))
    cache.set("too-large", bytes(2000))

    assert list(cache.get_many([*"abcd", "too-large"])) == ["a", "c", "d"]
