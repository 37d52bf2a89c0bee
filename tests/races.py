"""Makes two writes really race, in a fixed order. Needs `django_db(transaction=True)`."""

from concurrent.futures import ThreadPoolExecutor, wait
from threading import Event

from django.db import connection, connections, transaction

_WRITES = ("BEGIN", "INSERT", "UPDATE", "DELETE")


def race(first, second, *, must_wait=True):
    """`second` reads the rows from before `first`, and waits for its lock. Returns its answer."""
    writing = Event()

    def notice_writes(execute, sql, *rest):
        if sql.startswith(_WRITES):
            writing.set()
        return execute(sql, *rest)

    def run_second():
        try:
            with connection.execute_wrapper(notice_writes):
                return second()
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as pool:
        with transaction.atomic():
            first()
            connection.run_on_commit.clear()  # Background work would be a third writer.
            answer = pool.submit(run_second)
            is_waiting = writing.is_set if connection.vendor == "sqlite" else _blocks_another
            waited = _waits(answer, is_waiting)
            assert waited or not must_wait, f"It never waited for the lock: {answer.result()}"
        return answer.result()


def interrupt(first, *, after, by):
    """On PostgreSQL: `first` stops after a statement, until `by` ends or waits for it."""
    started = []

    def stop_once(execute, sql, *rest):
        result = execute(sql, *rest)
        if sql.startswith(after) and not started:
            started.append(pool.submit(by))
            pool.submit(connections.close_all)
            _waits(started[0], _blocks_another)
        return result

    with ThreadPoolExecutor(1) as pool, connection.execute_wrapper(stop_once):
        answer = first()
    started[0].result()
    return answer


def _waits(answer, is_waiting):
    while not is_waiting():
        if wait([answer], timeout=0.01).done:
            return False
    return True


def _blocks_another():
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT 1 FROM pg_locks "
            "WHERE NOT granted AND pg_backend_pid() = ANY(pg_blocking_pids(pid))"
        )
        return cursor.fetchone() is not None
