"""Work in a process of its own, so that no crash, hang or leak of memory reaches the daemon."""

import multiprocessing
import os
import resource
import signal
import threading
from collections.abc import Callable
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from typing import Any, Generic, TypeVar

from wordometer.daemon.journal import describe, open_journal

Result = TypeVar("Result")

# Beside a busy program, a worker gets a tenth of a core. At 19 it would take minutes just to start.
NICENESS = 10
# Far longer than any step takes, even at low priority on a busy machine.
STALLED_S = 900
# Any other signal came from outside: the user, a shutdown, or a shortage of memory.
_CRASHES = {signal.SIGSEGV, signal.SIGBUS, signal.SIGABRT, signal.SIGFPE, signal.SIGILL, signal.SIGALRM}


@dataclass(frozen=True, slots=True)
class Failure:
    """A lasting failure would come again if the same work were repeated."""

    problem: str
    lasting: bool = False


class Worker(Generic[Result]):
    """It gives way to other programs, unless it is `urgent`."""

    def __init__(self, work: Callable[[], Result], urgent: bool = False) -> None:
        context = multiprocessing.get_context("spawn")
        self._results, sender = context.Pipe(duplex=False)
        with sender:
            self._process = context.Process(target=_work, args=(work, 0 if urgent else NICENESS, sender))
            self._process.start()

    def is_done(self) -> bool:
        return self._results.poll()

    def outcome(self) -> Result | Failure:
        """Waits for the end of the work. Call it once."""
        try:
            outcome: Result | Failure = self._results.recv()
        except (EOFError, OSError):
            self._process.join()
            crashed = -(self._process.exitcode or 0) in _CRASHES
            outcome = Failure("The work crashed or hung." if crashed else "The work was stopped.", crashed)
        self.stop()
        return outcome

    def stop(self, grace_s: float = 0) -> None:
        """Every write is atomic, so a kill at any moment loses only unfinished work."""
        self._process.terminate()
        self._process.join(grace_s)
        self._process.kill()
        self._process.join()
        self._results.close()


def still_working() -> None:
    """Long work calls this often. A worker that stops calling it is killed."""
    if multiprocessing.parent_process():
        signal.alarm(STALLED_S)


def _work(work: Callable[[], object], niceness: int, results: "Connection[Any, Any]") -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the daemon too, which stops its workers
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a core dump would hold scene frames
    os.nice(niceness)
    threading.Thread(target=_die_with_daemon, daemon=True).start()
    open_journal()
    still_working()
    try:
        outcome = work()
    except Exception as error:
        outcome = Failure(describe(error))
    results.send(outcome)


def _die_with_daemon() -> None:
    if daemon := multiprocessing.parent_process():
        wait([daemon.sentinel])
        os._exit(1)
