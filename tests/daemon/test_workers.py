import os
import signal
from functools import partial

from wordometer.daemon.workers import Failure, Worker


def test_work_runs_at_the_lowest_priority():
    assert Worker(partial(os.nice, 0)).outcome() == 19


def test_a_crash_is_a_lasting_failure_and_a_kill_from_outside_is_not():
    crashed, killed = Worker(os.abort), Worker(partial(signal.raise_signal, signal.SIGKILL))
    assert crashed.outcome() == Failure("The work crashed or hung.", lasting=True)
    assert not killed.outcome().lasting


def test_a_bug_is_logged_without_its_message_which_could_quote_a_page(capfd):
    failure = Worker(partial(int, "Call me Ishmael")).outcome()
    assert "ValueError" in failure.problem
    logged = capfd.readouterr().err
    assert "workers.py" in logged
    assert "Ishmael" not in logged + failure.problem
