import queue
from types import SimpleNamespace

from pitchleague.plumbing import read_aside as module
from pitchleague.plumbing.read_aside import read_aside

ROW = SimpleNamespace(pk=7)


def test_a_slow_read_is_asked_for_once_and_given_to_a_later_request(monkeypatch):
    answers, asked = queue.Queue(), []

    def call(_, read, row):
        asked.append(row.pk)
        return read(answers.get(timeout=60))

    monkeypatch.setattr(module, "CALL_ASIDE", [call])
    monkeypatch.setattr(module, "PATIENCE_SECONDS", 0)

    assert [read_aside(abs, ROW, default="none") for _ in range(2)] == ["none", "none"]
    answers.put(-1)
    module._asking.submit(int).result()
    assert asked == [7]

    assert read_aside(abs, ROW, default="none") == 1
    monkeypatch.setattr(module, "PATIENCE_SECONDS", 60)
    answers.put(-2)
    module._asking.submit(int).result()
    answers.put(-3)
    assert read_aside(abs, ROW, default="none") == 3
