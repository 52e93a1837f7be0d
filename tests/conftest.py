import json
import os
import subprocess
import sys

import pytest

from wordometer.home import Home


@pytest.fixture
def home(tmp_path):
    """A home that does not exist yet."""
    return Home(tmp_path / "home")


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
