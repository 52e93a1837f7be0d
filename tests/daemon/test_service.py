import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from wordometer.daemon import service
from wordometer.daemon.status import findings
from wordometer.errors import WordometerError
from wordometer.home import Home

AWKWARD = """a b 'c' "d" 100%h $HOME \\n=é"""
needs_systemd = pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="systemd is not installed")


@pytest.fixture
def systemctl(tmp_path, monkeypatch, wordometer):
    """A stand-in that is alone on the path and notes its calls."""
    script = tmp_path / "bin" / "systemctl"
    script.parent.mkdir()
    script.write_text('#!/bin/sh\necho "$@" >> "$0.calls"\n')
    script.chmod(0o755)
    for name, folder in ("PATH", script.parent), ("XDG_CONFIG_HOME", tmp_path / "config"):
        monkeypatch.setenv(name, str(folder))
        wordometer.env[name] = str(folder)
    return script


def verified(unit, tmp_path):
    """What systemd understood of a unit."""
    done = subprocess.run(
        ["systemd-analyze", "--user", "verify", "--recursive-errors=no", unit],
        env=os.environ | {"XDG_RUNTIME_DIR": str(tmp_path), "SYSTEMD_LOG_LEVEL": "debug"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@needs_systemd
def test_the_shipped_unit_passes_systemds_own_check(tmp_path):
    assert "wordometer daemon" in verified(Path(__file__).parents[2] / "systemd" / service.UNIT, tmp_path)


@needs_systemd
def test_systemd_reads_awkward_paths_as_they_are(tmp_path):
    unit = tmp_path / service.UNIT
    unit.write_text(service.unit_text(Home(Path("/", AWKWARD)), f"/{AWKWARD}/python"))
    understood = verified(unit, tmp_path)
    assert f"Environment: WORDOMETER_HOME=/{AWKWARD}\n" in understood
    # The dump quotes for a shell, and comes before $$ is turned into $.
    assert r""""/a b 'c' \"d\" 100%h \$\$HOME \\n=é/python" -P -m wordometer daemon""" in understood


def test_a_path_cannot_add_a_line_to_the_unit():
    with pytest.raises(WordometerError, match="Rename"):
        service.unit_text(Home(Path("/home\nExecStartPre=/bin/false")))


def test_install_starts_this_python_and_uninstall_undoes_it(wordometer, home, systemctl):
    wordometer("service", "install")
    assert f'"{sys.executable}" -P -m wordometer daemon' in service.unit_path().read_text()
    assert "not running" in findings(home)[0]
    wordometer("service", "uninstall")
    assert not service.unit_path().exists()
    assert "No service" in wordometer("service", "uninstall").stdout
    assert systemctl.with_suffix(".calls").read_text().splitlines() == [
        "--user daemon-reload",
        "--user enable wordometer.service",
        "--user restart wordometer.service",
        "--user disable --now wordometer.service",
        "--user daemon-reload",
    ]


def test_a_service_left_by_a_moved_installation_is_found(home, systemctl):
    service.install(home)
    service.unit_path().write_text(service.unit_text(home, "/gone/python"))
    assert "service install" in findings(home)[0]


def test_without_a_user_session_install_says_what_to_do_and_leaves_nothing(wordometer, systemctl):
    systemctl.write_text("#!/bin/sh\necho Failed to connect to bus >&2\nexit 1\n")
    assert "Failed to connect to bus" in wordometer("service", "install", status=1).stderr
    systemctl.unlink()
    assert "wordometer daemon" in wordometer("service", "install", status=1).stderr
    assert not service.unit_path().exists()


def test_the_watchdog_is_pinged_where_systemd_listens(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("NOTIFY_SOCKET", "notices")
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind("notices")
        service.ping_watchdog()
        assert systemd.recv(100, socket.MSG_DONTWAIT) == b"WATCHDOG=1"
