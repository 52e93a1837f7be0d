import time
from collections.abc import Callable
from typing import TypeVar

Value = TypeVar("Value")


def eventually(condition: Callable[[], Value], patience_s: float = 60) -> Value:
    """The condition's first true value. The patience only keeps a failing test from hanging."""
    deadline_s = time.monotonic() + patience_s
    while not (value := condition()):
        assert time.monotonic() < deadline_s, "it never came to pass"
        time.sleep(0.05)
    return value
