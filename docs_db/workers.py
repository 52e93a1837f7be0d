"""Work spread over all cores, in processes that never outlive their parent."""

import multiprocessing
import os
import signal
import threading
import warnings
from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from typing import TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")

JOBS_AHEAD = 4  # for each worker: enough to ride out a slow job, and little to hold in memory


def cores() -> int:
    """How many this process may use. A worker may use one."""
    if multiprocessing.parent_process():
        return 1
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def on_all_cores(work: Callable[[Job], Result], jobs: Sequence[Job]) -> Generator[Result, None, None]:
    """Like `map`, for work, jobs and results that pickle. One job, or one core, needs no workers.

    Closing the generator, an error and Ctrl-C all stop the workers at once. A worker that dies
    raises `concurrent.futures.BrokenExecutor`.
    """
    workers = min(cores(), len(jobs))
    if workers < 2:
        yield from map(work, jobs)
        return
    lifeline = os.pipe()
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("fork"), _begin_work, lifeline)
    results_in = pool._result_queue._writer  # type: ignore[attr-defined]
    try:
        started: deque[Future[Result]] = deque()
        for job in jobs:
            started.append(_submitted(pool, work, job))
            if len(started) > JOBS_AHEAD * workers:
                yield started.popleft().result()
        while started:
            yield started.popleft().result()
        pool.shutdown()
    finally:
        for end in lifeline:
            os.close(end)
        results_in.close()  # or the pool would wait for ever for the rest of a half-written result
        pool.shutdown()


def _submitted(pool: ProcessPoolExecutor, work: Callable[[Job], Result], job: Job) -> Future[Result]:
    """Workers are forked here, and so are born deaf to Ctrl-C."""
    heard = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        # Python warns of forking beside a thread, here a progress bar's, whose locks no worker takes.
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            return pool.submit(work, job)
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, heard)


def _begin_work(watched: int, held: int) -> None:
    """The parent holds a pipe open. However it lets go, even by SIGKILL, the worker ends."""

    def watch() -> None:
        os.read(watched, 1)
        os._exit(1)

    os.close(held)
    threading.Thread(target=watch, daemon=True).start()
