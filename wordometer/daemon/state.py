"""The small files through which the daemon and the commands beside it talk."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from wordometer.errors import WordometerError
from wordometer.home import Home

FORMAT = 1


def read_state(home: Home, name: str) -> Any:
    """What `write_state` stored, or None. These files hold no history, so a damaged one reads as missing."""
    path = home.daemon / f"{name}.json"
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] > FORMAT:
            raise WordometerError(f"{path} was written by a newer Wordometer. Upgrade this one.")
        return stored["value"]
    except (FileNotFoundError, ValueError, LookupError, TypeError):
        return None


def write_state(home: Home, name: str, value: object) -> None:
    """Replaces the file in one step, so that nobody meets half of it. Without news, the disk may sleep."""
    path, text = _folder(home) / f"{name}.json", json.dumps({"format": FORMAT, "value": value}).encode()
    if not path.exists() or path.read_bytes() != text:
        path.with_suffix(".draft").write_bytes(text)
        path.with_suffix(".draft").replace(path)


def clear_state(home: Home, pattern: str) -> None:
    for path in home.daemon.glob(f"{pattern}.json"):
        path.unlink(missing_ok=True)


def is_paused(home: Home) -> bool:
    return (home.daemon / "paused").exists()


def pause(home: Home) -> None:
    """The mark is an empty file, which even a full disk has room for."""
    (_folder(home) / "paused").touch()


def resume(home: Home) -> None:
    (home.daemon / "paused").unlink(missing_ok=True)


@contextmanager
def sole_daemon(home: Home) -> Iterator[None]:
    """Holds the home's lock, which the kernel frees however the process ends."""
    with (_folder(home) / "lock").open("a") as lock:
        try:
            os.lockf(lock.fileno(), os.F_TLOCK, 0)
        except BlockingIOError:
            raise WordometerError(
                f"A daemon is already running in {home.root}. See `wordometer status`."
            ) from None
        yield


def is_running(home: Home) -> bool:
    """Never call this in the daemon: closing the file would give up its lock."""
    try:
        with (home.daemon / "lock").open() as lock:
            os.lockf(lock.fileno(), os.F_TEST, 0)
    except FileNotFoundError:
        return False
    except (BlockingIOError, PermissionError):
        return True
    return False


def _folder(home: Home) -> Path:
    home.create()
    home.daemon.mkdir(exist_ok=True)
    return home.daemon
