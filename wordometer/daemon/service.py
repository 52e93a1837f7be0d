"""The daemon as a systemd user service."""

import os
import re
import shutil
import socket
import subprocess
import sys
from contextlib import suppress
from importlib.resources import files
from pathlib import Path

import platformdirs

from wordometer.errors import WordometerError
from wordometer.home import Home
from wordometer.text import plain

UNIT = "wordometer.service"
_OTHERWISE = "Without a systemd user session, start `wordometer daemon` when you log in."


def unit_path() -> Path:
    return platformdirs.user_config_path() / "systemd" / "user" / UNIT


def unit_text(home: Home, python: str = sys.executable) -> str:
    """The shipped unit, for this Python and this home.

    Python is an argument of `nice`, because systemd allows no quotes in the path of a program.
    """
    settings = {"WORDOMETER_HOME": home.root}
    if lsl_config := os.environ.get("LSLAPICFG"):
        settings["LSLAPICFG"] = Path(lsl_config).absolute()
    environment = " ".join(_quoted(f"{name}={path}") for name, path in settings.items())
    program = _quoted(python).replace("$", "$$")
    text = files(__package__).joinpath(UNIT).read_text()
    text = text.replace(" wordometer daemon\n", f" {program} -P -m wordometer daemon\n")
    return re.sub("(?m)^Environment=.*", lambda _: f"Environment={environment}", text)


def install(home: Home) -> None:
    """Starts the daemon now and at every login. Installing again restarts it."""
    text = unit_text(home)
    _systemctl("daemon-reload")  # fails before anything is written where there is no systemd
    home.create()
    unit_path().parent.mkdir(parents=True, exist_ok=True)
    unit_path().write_text(text, encoding="utf-8")
    _systemctl("enable", UNIT)
    _systemctl("restart", UNIT)


def uninstall() -> bool:
    """Whether there was a service to remove."""
    if not unit_path().exists():
        return False
    _systemctl("disable", "--now", UNIT)
    unit_path().unlink()
    _systemctl("daemon-reload")
    return True


def is_installed(home: Home) -> bool:
    """Whether the service serves this home, by whichever installation."""
    return _quoted(f"WORDOMETER_HOME={home.root}") in _installed_text()


def starts_this_installation(home: Home) -> bool:
    wanted = next(line for line in unit_text(home).splitlines() if line.startswith("ExecStart="))
    return wanted in _installed_text().splitlines()


def ping_watchdog() -> None:
    """Tells systemd, if it is listening, that the daemon has not hung."""
    if address := os.environ.get("NOTIFY_SOCKET"):
        with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as notices:
            notices.sendto(b"WATCHDOG=1", socket.MSG_DONTWAIT, re.sub("^@", "\0", address))


def _installed_text() -> str:
    return unit_path().read_text(encoding="utf-8") if unit_path().exists() else ""


def _quoted(text: str) -> str:
    r"""One word of a unit file.

    >>> print(_quoted('a "b" 5%'))
    "a \"b\" 5%%"
    """
    if plain(text) != text:
        raise WordometerError(f"{text} has characters that a unit file cannot hold. Rename that folder.")
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("%", "%%") + '"'


def _systemctl(*words: str) -> None:
    if not shutil.which("systemctl"):
        raise WordometerError(f"systemctl was not found. {_OTHERWISE}")
    done = subprocess.run(["systemctl", "--user", *words], capture_output=True, text=True)
    if done.returncode:
        cause = " ".join(done.stderr.split()).rstrip(".")
        raise WordometerError(f"`systemctl --user {' '.join(words)}` failed: {cause}. {_OTHERWISE}")
