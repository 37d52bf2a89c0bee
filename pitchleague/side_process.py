"""Runs functions in another process, which has its own interpreter lock and its own collector."""

import logging
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from typing import Any, TypeVar

Result = TypeVar("Result")

logger = logging.getLogger(__name__)


class CallFailed(Exception):
    """The function raised, or its process ended. Some or all of its work may have been done."""


class SideProcess:
    """Has a pipe to each of its threads. A call starts it, or starts it again if it has ended."""

    def __init__(self, threads: int, set_up: Callable[[], object]) -> None:
        self._threads, self._set_up = threads, set_up
        self._turns = threading.BoundedSemaphore(threads)
        self._starting = threading.Lock()
        self._process: Any = None
        self._idle: list[Any] = []

    def start(self, method: str = "spawn") -> None:
        """Use "fork" only while this process has one thread and no database connection."""
        context: Any = multiprocessing.get_context(method)
        ours, theirs = zip(*(context.Pipe() for _ in range(self._threads)), strict=True)
        # The pipes go first. On Windows they stay open here until the child has unpickled them,
        # so a child that died during the slow imports of `set_up` would leave its callers waiting.
        process = context.Process(target=_main, args=(theirs, self._set_up), daemon=True)
        process.start()
        for pipe in theirs:
            pipe.close()  # Or a read would outlast the process.
        self._process, self._idle = process, list(ours)

    def stop(self) -> None:
        if self._process:
            self._process.kill()
            self._process.join()

    def call(self, function: Callable[..., Result], *arguments: object) -> Result:
        """Waits for a free thread. The function, its arguments and its result are pickled."""
        with self._turns:
            with self._starting:
                if not (self._process and self._process.is_alive()):
                    self.start()
                idle = self._idle
                pipe = idle.pop()
            try:
                pipe.send((function, arguments))
                result: Result = pipe.recv()
            except (EOFError, OSError) as error:
                logger.error("One of the server's processes ended in the middle of its work")
                raise CallFailed from error
            finally:
                idle.append(pipe)
        if isinstance(result, CallFailed):
            raise result
        return result


def end_with_parent() -> None:
    """A process orphaned by `kill -9` would otherwise hold the port against a restart."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _main(pipes: list[Any], set_up: Callable[[], object]) -> None:
    # Ctrl-C reaches every process. The parent ends this one, after the requests that are under way.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    set_up()
    for pipe in pipes:
        threading.Thread(target=_answer_calls, args=(pipe,), daemon=True).start()
    end_with_parent()


def _answer_calls(pipe: Any) -> None:
    try:
        while True:
            pipe.send(_result_of(*pipe.recv()))
    finally:
        os._exit(1)  # The parent has gone or the pipe is unusable, so no caller may wait on it.


def _result_of(function: Callable[..., object], arguments: tuple[object, ...]) -> object:
    try:
        return function(*arguments)
    except Exception:
        logger.exception("A call from the server failed")
        return CallFailed()
