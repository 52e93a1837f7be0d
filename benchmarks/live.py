"""Live counting: `python -m benchmarks.live BOOKS ETG_RECORDING...`

Each recording, which needs H.264 video, is streamed at its own pace to the real daemon through the
tests' stand-ins, on loopback, with video trailing by a second. The first is also streamed as raw
video, and looped for the eight hours. A simulated Neon recording is added.
"""

import sys
import tempfile
import time
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path

import av
import numpy as np

from benchmarks import live_hours
from benchmarks.live_setup import daemon_in, show_of
from benchmarks.report import table
from benchmarks.timing import run_command
from tests.daemon import processes
from tests.daemon.etg_standin import Etg, keep_lsl_on_loopback
from tests.daemon.neon_standin import Neon
from tests.daemon.readers import Book
from tests.daemon.shows import Show, StandIn, streaming
from tests.daemon.waiting import eventually
from wordometer.daemon.glasses import remember_glasses
from wordometer.daemon.replay import furnish
from wordometer.home import Home
from wordometer.importing import count_recording
from wordometer.log.database import read_log
from wordometer.simulation.formats import neon
from wordometer.sources.live.trial import find_one

Word = tuple[int, int, int]  # book, page and number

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
    """Decodes the recording's video, and sends it in grey. Colour is more than this can send in real time."""

    def __init__(self) -> None:
        super().__init__(video=(960, 1280, 1))
        self._decoder = av.CodecContext.create("h264", "r")

    def send_video(self, time_s: float, data: bytes) -> None:
        for frame in self._decoder.decode(av.Packet(data)):
            super().send_video(time_s, frame.to_ndarray()[: frame.height].tobytes())


def streamed(books: Home, recording: Path, make_standin: Callable[[Show], StandIn]) -> list[object]:
    imported, (show, _) = count_recording(books, recording).words, show_of(recording)
    with tempfile.TemporaryDirectory() as folder:
        home, standin = Home(Path(folder)), make_standin(show)
        furnish(home, books)
        kind, address = ("neon", standin.address) if isinstance(standin, Neon) else ("etg", "127.0.0.1")
        remember_glasses(home, find_one(kind, address, None))
        with daemon_in(home) as pid:
            cpu_share, peak_mb, logged_s = _watch_while_playing(home, pid, show, standin)
        with read_log(home) as log:
            words = int(log.execute("select total(words) from daily_totals").fetchone()[0])
        delays_s = [
            logged_s[last_word] - show.time_s[0] - end_s
            for last_word, end_s in _words_in(home, last_of_each_line=True)
            if last_word in logged_s
        ] or [np.nan]
    apart = 100 * (words - imported) / max(imported, 1)
    return [imported, words, apart, np.median(delays_s), max(delays_s), 100 * cpu_share, peak_mb]


def _watch_while_playing(
    home: Home, pid: int, show: Show, standin: StandIn
) -> tuple[float, float, dict[Word, float]]:
    """The daemon's share of a core, its peak memory, and when each word reached the log."""
    eventually(lambda: standin.listeners() == 2)
    logged_s: dict[Word, float] = {}
    cpu_s, peak_mb, began_s = processes.cpu_s(pid), 0.0, time.monotonic()
    with streaming(standin, show, TRAIL_S):
        while (now_s := time.monotonic() - began_s) < show.time_s[-1] + AFTER_S:
            logged_s = {word: now_s for word, _ in _words_in(home)} | logged_s
            peak_mb = max(peak_mb, processes.memory_mb(pid))
            time.sleep(0.25)
    return (processes.cpu_s(pid) - cpu_s) / show.time_s[-1], peak_mb, logged_s


def _words_in(home: Home, last_of_each_line: bool = False) -> list[tuple[Word, float]]:
    """Those on registered pages, each with the time at which its line ended."""
    with read_log(home) as log:
        lines = log.execute("select * from passages where first_word is not null and words").fetchall()
    return [
        ((line["book"], line["page"], line["first_word"] + number), line["end_ms"] / 1000)
        for line in lines
        for number in range(line["words"] - 1 if last_of_each_line else 0, line["words"])
    ]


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
        run_command(books, "register", pdfs, essay)
        rows = [[each.name, *streamed(books, each, lambda _: Etg(video="h264"))] for each in recordings]
        rows.append([f"{recordings[0].name}, raw", *streamed(books, recordings[0], lambda _: RawEtg())])
        rows.append(["Neon", *streamed(books, simulated, lambda show: Neon(show.video[0][1]))])
        table("Streamed against imported (simulated camera and devices; targets in brackets)", COLUMNS, rows)
        live_hours.measure(books, recordings[0])


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
