"""The daemon's own log. It goes to stderr, which systemd keeps, and never holds the text of a page."""

import logging
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from functools import cache

from wordometer.daemon.state import read_state, write_state
from wordometer.errors import MENDABLE, explain
from wordometer.home import Home
from wordometer.text import plain

_logger = logging.getLogger("wordometer")
_log_once = cache(_logger.error)


def open_journal() -> None:
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%Y-%m-%d %H:%M:%S", level=logging.CRITICAL)
    _logger.setLevel(logging.INFO)


def note(line: str) -> None:
    _logger.info(plain(line))


def timestamp() -> str:
    return datetime.now().astimezone().isoformat(timespec="seconds")


def describe(error: Exception) -> str:
    """One line. A bug logs its traceback too, once, but never its message, which could quote a page."""
    if isinstance(error, MENDABLE):
        return explain(error)
    _log_once("".join(traceback.format_tb(error.__traceback__)).rstrip())
    return f"Wordometer failed with {type(error).__name__}. Please report it, with the daemon's log."


class Trouble:
    """What is wrong with one part of the daemon. It is logged once, and `status` shows it while it lasts."""

    def __init__(self, home: Home, part: str) -> None:
        self._home, self._name = home, f"trouble-{part}"
        self._problem: str | None = None
        self._store()

    def report(self, problem: str | None) -> None:
        """None says that all is well."""
        if problem != self._problem:
            self._problem = problem
            if problem:
                note(problem)
            self._store()

    @contextmanager
    def caught(self) -> Iterator[None]:
        """Around one piece of work, or as a decorator."""
        try:
            yield
        except Exception as error:
            self.report(describe(error))
        else:
            self.report(None)

    def _store(self) -> None:
        with suppress(OSError):  # the trouble may be a full disk
            write_state(
                self._home, self._name, self._problem and {"at": timestamp(), "problem": self._problem}
            )


def troubles(home: Home) -> list[dict[str, str]]:
    stored = (read_state(home, path.stem) for path in home.daemon.glob("trouble-*.json"))
    return [trouble for trouble in stored if trouble]
