import multiprocessing
import os
import queue
import threading
from types import SimpleNamespace

import pytest
from celery import shared_task
from django.db import transaction

from leagues.core import background
from leagues.core.background import BROKER_REST_SECONDS, Broker, Job, JobThread, queue_after_commit

NOTE = f"{__name__}.note"
ran = queue.SimpleQueue()
gate = threading.Event()


@shared_task
def note(value="sweep"):
    ran.put(value)
    if value == "slow":
        gate.wait(30)
    if value == "broken":
        raise RuntimeError


def taken(count):
    return [ran.get(timeout=30) for _ in range(count)]


@pytest.fixture(autouse=True)
def _fresh(transactional_db):
    gate.clear()
    while not ran.empty():
        ran.get()


@pytest.fixture
def thread(monkeypatch):
    monkeypatch.setattr(background, "_thread", JobThread())
    yield
    gate.set()
    background._thread.stop()


def test_a_task_runs_after_the_commit_and_not_after_a_rollback():
    with transaction.atomic():
        queue_after_commit(NOTE, "kept")
        with transaction.atomic():
            queue_after_commit(NOTE, "undone")
            transaction.set_rollback(True)
        assert ran.empty()

    assert taken(1) == ["kept"]
    assert ran.empty()


def test_a_failing_task_is_logged_and_does_not_fail_the_save(caplog):
    queue_after_commit(NOTE, "broken")

    assert "note failed" in caplog.text


def test_the_thread_runs_a_waiting_job_once_and_outlives_a_failure(thread):
    background.start_thread()
    queue_after_commit(NOTE, "slow")
    assert taken(1) == ["slow"]

    for value in (1, "broken", 1, 1, "slow", 2):
        queue_after_commit(NOTE, value)
    gate.set()

    assert taken(4) == [1, "broken", "slow", 2]


def test_a_held_job_lets_others_past(thread):
    background.start_thread()

    queue_after_commit(NOTE, "held", wait=600)
    queue_after_commit(NOTE, "prompt")

    assert taken(1) == ["prompt"]


def test_a_burst_puts_a_job_off_but_not_one_that_is_due(thread, monkeypatch):
    now, jobs = 100.0, background._thread
    monkeypatch.setattr(background, "time", SimpleNamespace(monotonic=lambda: now))
    jobs.add(Job(NOTE, ("put off",)), wait=2)
    jobs.add(Job(NOTE, ("swept",)), wait=2)
    now += 1
    jobs.add(Job(NOTE, ("swept",)))
    jobs.add(Job(NOTE, ("last",)), wait=1.5)
    for value in ("put off", "swept"):
        jobs.add(Job(NOTE, (value,)), wait=2)

    now += 2
    jobs.start()

    assert taken(3) == ["swept", "last", "put off"]


def test_a_thread_started_after_the_fork_takes_the_jobs():
    def serve():
        background.start_thread()
        os._exit(0 if background._thread.is_running else 1)

    child = multiprocessing.get_context("fork").Process(target=serve)
    child.start()
    child.join()

    assert child.exitcode == 0


def test_the_thread_repeats_the_sweep(thread):
    background.start_thread([(NOTE, 0.01)])

    assert taken(3) == ["sweep"] * 3


def test_a_broker_that_fails_is_left_alone_for_a_while(monkeypatch):
    tries, now = [], 100.0

    def refuse(ids):
        tries.append(ids)
        raise ConnectionError

    monkeypatch.setattr(note, "apply_async", refuse)
    monkeypatch.setattr(background.time, "monotonic", lambda: now)
    broker = Broker()

    broker.send(Job(NOTE, (1,)))
    broker.send(Job(NOTE, (2,)))
    now += BROKER_REST_SECONDS
    broker.send(Job(NOTE, (3,)))

    assert tries == [(1,), (3,)]
