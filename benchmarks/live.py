"""Live counting, and the idle daemon: `python -m benchmarks.live BOOKS ETG_RECORDING...`

Each recording, which needs H.264 video, is streamed at its own pace to the real daemon through the
tests' stand-ins, on loopback, with video trailing by a second. The first is also streamed as raw
video, and looped for the eight hours. A simulated Neon recording is added.
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from threading import Thread

import av
import numpy as np

from benchmarks import live_hours, live_idle
from benchmarks.live_setup import daemon_in, show_of
from benchmarks.report import table
from tests.daemon import processes
from tests.daemon.etg_standin import Etg, keep_lsl_on_loopback
from tests.daemon.neon_standin import Neon
from tests.daemon.readers import Book
from tests.daemon.shows import Show, StandIn, play
from tests.daemon.waiting import eventually
from wordometer.daemon.glasses import remember_glasses
from wordometer.daemon.replay import furnish
from wordometer.home import Home
from wordometer.importing import count_recording
from wordometer.log.database import read_log
from wordometer.simulation.formats import neon
from wordometer.sources.live.trial import find_one

TRAIL_S = 1.0
AFTER_S = 8  # for the daemon to notice the silence, and save the last lines
COLUMNS = (
    "Stream",
    "Imported",
    "Live",
    "Apart % (2)",
    "Delay s: median",
    "worst (10)",
    "CPU % (20)",
    "MB (400)",
)


class RawEtg(Etg):
    """Decodes the recording's video, and sends it in colour."""

    def __init__(self) -> None:
        super().__init__(video=(960, 1280, 3))
        self._decoder = av.CodecContext.create("h264", "r")

    def send_video(self, time_s: float, data: bytes) -> None:
        for frame in self._decoder.decode(av.Packet(data)):
            super().send_video(time_s, frame.to_ndarray(format="bgr24").tobytes())


def streamed(books: Home, recording: Path, make_standin: Callable[[Show], StandIn]) -> list[object]:
    imported, (show, _) = count_recording(books, recording).words, show_of(recording)
    with tempfile.TemporaryDirectory() as folder, closing(make_standin(show)) as standin:
        home = Home(Path(folder))
        furnish(home, books)
        kind, address = ("neon", standin.address) if isinstance(standin, Neon) else ("etg", "127.0.0.1")
        remember_glasses(home, find_one(kind, address, None))
        with daemon_in(home) as pid:
            eventually(lambda: standin.listeners() == 2)
            cpu_s, looks = processes.cpu_s(pid), _looks_while_playing(home, pid, show, standin)
            cpu_share = (processes.cpu_s(pid) - cpu_s) / show.time_s[-1]
        words, delays_s = _words_and_delays(home, np.array(looks), show.time_s[0])
    apart = 100 * (words - imported) / max(imported, 1)
    return [
        imported,
        words,
        apart,
        np.median(delays_s),
        max(delays_s),
        100 * cpu_share,
        max(m for *_, m in looks),
    ]


def _looks_while_playing(
    home: Home, pid: int, show: Show, standin: StandIn
) -> list[tuple[float, float, float]]:
    """Every quarter second: the time, the end of the last words in the log, and the memory."""
    player, began_s, looks = Thread(target=play, args=(show, standin, 1, TRAIL_S)), time.monotonic(), []
    player.start()
    while time.monotonic() - began_s < show.time_s[-1] + AFTER_S:
        time.sleep(0.25)
        with read_log(home) as log:
            (until_ms,) = log.execute(
                "select total(u) from (select max(end_ms) u from passages where words)"
            ).fetchone()
        looks.append((time.monotonic() - began_s, until_ms / 1000, processes.memory_mb(pid)))
    return looks


def _words_and_delays(home: Home, looks: np.ndarray, first_s: float) -> tuple[int, list[float]]:
    """A line's delay runs from its last fixation until the log reaches that."""
    with read_log(home) as log:
        (words,) = log.execute("select total(words) from daily_totals").fetchone()
        ends_s = [end_ms / 1000 for (end_ms,) in log.execute("select end_ms from passages where words")]
    seen = [(end_s, looks[looks[:, 1] >= end_s - 0.01, 0]) for end_s in ends_s]
    delays_s = [min(times_s, default=looks[-1, 0]) - first_s - end_s for end_s, times_s in seen]
    return int(words), delays_s or [np.nan]


def neon_recording(folder: Path) -> tuple[Path, Path]:
    """It and its book."""
    book, recording = Book(folder / "essay.pdf"), folder / "neon"
    recording.mkdir()
    neon.write(recording, book.film(range(16), glasses=neon.GLASSES), datetime.now(UTC))
    return recording, book.pdf


def main(pdfs: Path, *recordings: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        keep_lsl_on_loopback(Path(folder))
        books, (simulated, essay) = Home(Path(folder, "books")), neon_recording(Path(folder))
        register = [sys.executable, "-m", "wordometer", "register", str(pdfs), str(essay)]
        subprocess.run(register, env={"WORDOMETER_HOME": str(books.root)}, check=True, capture_output=True)
        rows = [[each.name, *streamed(books, each, lambda _: Etg(video="h264"))] for each in recordings]
        rows.append([f"{recordings[0].name}, raw", *streamed(books, recordings[0], lambda _: RawEtg())])
        rows.append(["Neon", *streamed(books, simulated, lambda show: Neon(show.video[0][1]))])
        table("Streamed against imported (simulated camera and devices; targets in brackets)", COLUMNS, rows)
        live_hours.measure(books, recordings[0])
        live_idle.measure()


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
