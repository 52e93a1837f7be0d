"""What the commands other than `import` and the views cost, with a small library and a large one."""

import json
from collections.abc import Iterator
from pathlib import Path

import cv2

from benchmarks.report import table
from benchmarks.timing import call_s, run_command
from wordometer.api import Home, register

Row = tuple[str, float]


def of_commands(small: Home, large: Home, rig: Path, stills: Path, scratch: Path) -> None:
    costs = zip(*(_costs_s(home, rig, stills, scratch) for home in (small, large)), strict=True)
    rows = [(name, small_s, large_s) for (name, small_s), (_, large_s) in costs]
    table("CPU seconds (real PDFs, simulated camera)", ["Work", "Small library", "Large library"], rows)


def _costs_s(home: Home, rig: Path, stills: Path, scratch: Path) -> Iterator[Row]:
    book, images = rig / "books" / "unregistered.pdf", sorted(stills.glob("*.jpg"))
    yield "register a book", run_command(home, "register", book).cpu_s
    yield "unregister it", run_command(home, "unregister", book.name).cpu_s
    yield "register it, library", call_s(lambda: register(home, book))
    run_command(home, "unregister", book.name)
    reading_s = call_s(
        lambda: all(cv2.imread(str(image), cv2.IMREAD_GRAYSCALE) is not None for image in images)
    )
    yield "locate, a still", (run_command(home, "locate", *images).cpu_s - reading_s) / len(images)
    recording = next((rig / "recordings").glob("handout-*"))
    [page, *_] = json.loads(run_command(home, "import", recording, "--json").stdout)[0]["pages"]
    yield "show", run_command(home, "show", page["document"], page["page"], "-o", scratch / "page.png").cpu_s
    for words in "documents", "export days", "backup", "status":
        yield words, run_command(home, *words.split()).cpu_s
