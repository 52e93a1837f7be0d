import json
import os
import subprocess
import sys
from datetime import UTC, datetime

import pytest

from wordometer.home import Home
from wordometer.simulation.demo import stage_demo


@pytest.fixture
def home(tmp_path):
    """A home that does not exist yet."""
    return Home(tmp_path / "home")


@pytest.fixture(scope="session")
def staged(tmp_path_factory):
    """The demo's book, and a filmed reading of it at noon on 2 March 2026."""
    return stage_demo(tmp_path_factory.mktemp("staged"), datetime(2026, 3, 2, 12, tzinfo=UTC))


class Wordometer:
    """The real command, in a process of its own."""

    def __init__(self, home):
        self.env = os.environ | {"WORDOMETER_HOME": str(home.root), "TZ": "UTC", "COLUMNS": "80"}

    def start(self, *words, **options):
        return subprocess.Popen(self._line(words), env=self.env, text=True, **options)

    def __call__(self, *words, status=0, typed=""):
        done = subprocess.run(self._line(words), env=self.env, input=typed, capture_output=True, text=True)
        assert done.returncode == status, done.stderr
        assert "Traceback" not in done.stderr
        return done

    def json(self, *words, **options):
        return json.loads(self(*words, "--json", **options).stdout)

    def _line(self, words):
        return [sys.executable, "-m", "wordometer", *map(str, words)]


@pytest.fixture
def wordometer(home):
    return Wordometer(home)
