"""Times the views, and saving a recording, on years of heavy simulated reading.

python -m benchmarks.history [HOME] [--years 10]

Filling ten years takes some minutes. A HOME that has a log already is measured as it is.
The reading has no scanpaths, which no view looks at.
"""

import argparse
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path

from benchmarks.report import table
from docs_db.page import Document, PageId
from wordometer.home import Home
from wordometer.log.database import open_log, read_log
from wordometer.log.recordings import Origin, save_recording, withdraw
from wordometer.tally import Passage, Tally

LINES_A_PAGE, WORDS_A_LINE, LINE_S = 30, 10, 2.4
TARGET_S = 0.4
VIEWS = ("today", "year", "books", "--help", "week", "month", "sittings", "books --json")


def pages(rng: random.Random) -> Iterator[tuple[Document, PageId]]:
    """Of one book after another."""
    for number in count(1):
        length = rng.randint(150, 600)
        book = Document(f"{number:064x}", f"book-{number}.pdf", length, length * LINES_A_PAGE * WORDS_A_LINE)
        yield from ((book, PageId(book.digest, page)) for page in range(1, length + 1))


def sitting(shelf: Iterator[tuple[Document, PageId]], rng: random.Random) -> Tally:
    """About 10,000 words: pages a line at a time, with one line of each reread, and then a screen."""
    passages, books, now_s = [], set(), 0.0
    for _ in range(rng.randint(10, 50)):
        book, page = next(shelf)
        books.add(book)
        for line in sorted([*range(LINES_A_PAGE), rng.randrange(LINES_A_PAGE)]):
            passages.append(
                Passage(now_s, now_s + LINE_S, WORDS_A_LINE, "aligned", "m", page, line * WORDS_A_LINE)
            )
            now_s += LINE_S
    for _ in range(rng.randint(0, 10)):
        passages.append(Passage(now_s, now_s + 60, rng.randint(150, 280), "print", "m"))
        now_s += 60
    return Tally(now_s, ((0, now_s),), tuple(passages), (), frozenset(books), now_s)


def save(home: Home, start: datetime, tally: Tally) -> Origin:
    origin = Origin(start.isoformat(), f"{start:%F-%H}", "simulated", start, False, tally.until_s, "m")
    with open_log(home) as log:
        save_recording(log, origin, tally)
    return origin


def fill(home: Home, days: int) -> None:
    """Three sittings a day, up to today."""
    rng = random.Random(0)
    shelf, today = pages(rng), datetime.now().astimezone().replace(hour=0, minute=0, second=0, microsecond=0)
    for ago in reversed(range(days)):
        for hour in (7, 13, 21):
            save(
                home, today + timedelta(days=-ago, hours=hour, minutes=rng.randrange(60)), sitting(shelf, rng)
            )


def command_s(home: Home, words: str) -> float:
    """The CPU time of the whole process: the median of five runs."""
    environment, times = os.environ | {"WORDOMETER_HOME": str(home.root)}, []
    for _ in range(5):
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        line = [sys.executable, "-m", "wordometer", *words.split()]
        subprocess.run(line, env=environment, check=True, stdout=subprocess.DEVNULL)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        times.append(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)
    return sorted(times)[2]


def saving_s(home: Home) -> float:
    """The CPU time to log one more sitting, which is then taken out again: the least of five."""
    rng, times = random.Random(1), []
    tally = sitting(pages(rng), rng)
    for _ in range(5):
        before = time.process_time()
        origin = save(home, datetime.now(UTC) + timedelta(days=1), tally)
        times.append(time.process_time() - before)
        with open_log(home) as log:
            withdraw(log, origin.identity)
    return min(times)


def measure(home: Home, empty: Home) -> None:
    with read_log(home) as log:
        days, words = log.execute("select count(*), sum(words) from daily_totals").fetchone()
    size_mb = home.log.stat().st_size / 1e6
    rows: list[list[object]] = [
        [view, command_s(empty, view), command_s(home, view), TARGET_S] for view in VIEWS
    ]
    rows.append(["saving a sitting", saving_s(empty), saving_s(home), "as when empty"])
    title = f"CPU seconds, simulated: {days:,} days, {words:,} words, {size_mb:,.0f} MB"
    table(title, ["Work", "Empty log", "This log", "Target"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path, nargs="?")
    parser.add_argument("--years", type=float, default=10)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        home = Home(arguments.home or Path(scratch, "full"))
        if not home.log.exists():
            fill(home, round(arguments.years * 365.25))
        measure(home, Home(Path(scratch, "empty")))


if __name__ == "__main__":
    main()
