"""Work that is done again and again, by one worker at a time."""

import math
import time
from collections.abc import Callable
from functools import partial

from wordometer.daemon.journal import Trouble
from wordometer.daemon.workers import Failure, Worker
from wordometer.home import Home

# Work that keeps failing is started ever more rarely, down to this. One that runs this long has recovered.
_LONGEST_WAIT_S = 300


class Chore:
    def __init__(self, home: Home, title: str, work: Callable[[Home], None], urgent: bool = False) -> None:
        self._title, self._work, self._urgent = title, partial(work, home), urgent
        self._trouble = Trouble(home, work.__name__)
        self._worker: Worker[None] | None = None
        self._started_s, self._wait_s = -math.inf, 0

    def start(self) -> None:
        if not self._worker and time.monotonic() - self._started_s >= self._wait_s:
            self._worker, self._started_s = Worker(self._work, self._urgent), time.monotonic()

    def collect(self) -> None:
        if self._worker and self._worker.is_done():
            self._went(self._worker.outcome())
            self._worker = None
        elif self._worker and time.monotonic() - self._started_s > _LONGEST_WAIT_S:
            self._went(None)

    def stop(self, grace_s: float = 0) -> None:
        if self._worker:
            self._worker.stop(grace_s)

    def _went(self, failure: Failure | None) -> None:
        self._trouble.report(f"{self._title} failed. {failure.problem}" if failure else None)
        self._wait_s = min(2 * self._wait_s + 1, _LONGEST_WAIT_S) if failure else 0
