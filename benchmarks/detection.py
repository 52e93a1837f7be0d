"""Reading or not, from gaze alone: `python -m benchmarks.detection DATA`.

Each file goes through the product's own stages and is scored by time; files are then averaged.
It takes about five minutes, as gear2's detectors are fitted afresh without the people they judge.
"""

import sys
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.report import table
from training.datasets.gaze import Task, desktop_activity, gazecom
from training.detection.fitting import STEPS, fit_combined, fit_hmm, fit_svm, for_the_papers
from training.detection.sources import Sources
from wordometer.gaze.events import Gaze
from wordometer.gaze.fixations import find_fixations
from wordometer.reading.detect import Detector, load_detector
from wordometer.reading.scoring import reading_found

Shares = list[tuple[bool, float]]  # For each file: whether its task was reading, and the share called so.

COLUMNS = ["Data", "Detector", "Reading found %", "False reading %", "Balanced %", "Target"]
DEVICES = {"mirrored": (-1, 1), "half size": (0.5, 0.5), "double size": (2, 2)}


def shares(tasks: Iterable[Task], detector: Detector) -> Shares:
    found = ((task, reading_found(find_fixations([task.gaze]), detector)) for task in tasks)
    return [(task.reading, sum(end - start for start, end in spans) / task.seconds) for task, spans in found]


def held_out(sources: Sources, folds: int, fit: Callable[[Sources], Detector]) -> Shares:
    people = sorted({task.person for task in sources.tasks})
    return [
        share
        for out in (people[fold::folds] for fold in range(folds))
        for share in shares((task for task in sources.tasks if task.person in out), fit(sources.without(out)))
    ]


def figures(scored: Shares) -> list[str]:
    reading, share = map(np.array, zip(*scored, strict=True))
    false = 100 * share[~reading].mean()
    if not reading.any():
        return ["", f"{false:.2f}", ""]
    found = 100 * share[reading].mean()
    return [f"{found:.1f}", f"{false:.2f}", f"{(found + 100 - false) / 2:.1f}"]


def other_devices(data: Path) -> None:
    desktop, default = [*desktop_activity(data)], load_detector("combined")
    rows = [
        ["gazecom", "combined", *figures(shares(gazecom(data), default)), "0.3 false"],
        ["desktop_activity", "combined", *figures(shares(desktop, default)), "90"],
    ]
    for name, scale in DEVICES.items():
        scaled = (replace(task, gaze=Gaze(task.gaze.time_s, task.gaze.deg * scale)) for task in desktop)
        rows.append([f"the same, {name}", "combined", *figures(shares(scaled, default)), ""])
    rows += [
        ["desktop_activity", name, *figures(shares(desktop, load_detector(name))), ""]
        for name in ("svm", "hmm")
    ]
    table("The shipped detectors on devices never trained on (real)", COLUMNS, rows)


def other_people(sources: Sources) -> None:
    """The default is fitted on half the people for half the usual steps, to save time."""
    rng, people = np.random.default_rng(0), len({task.person for task in sources.tasks})
    svm = held_out(
        sources, people, lambda rest: Detector("", fit_svm(for_the_papers(rest, rng), rng).reading)
    )
    hmm = held_out(sources, people, lambda rest: Detector("", fit_hmm(for_the_papers(rest, rng)).reading))
    combined = held_out(sources, 2, lambda rest: Detector("", fit_combined(rest, rng, STEPS // 2).reading))
    rows = [
        ["gear2, one left out", "svm", *figures(svm), "95"],
        ["gear2, one left out", "hmm", *figures(hmm), "91"],
        ["gear2, half left out", "combined", *figures(combined), "97"],
    ]
    table("On people not fitted on (real)", COLUMNS, rows)


def speed(tasks: Sequence[Task]) -> None:
    """gear2 end to end, filled in to 200 Hz."""
    deg = np.concatenate([task.gaze.deg for task in tasks])
    time_s = np.arange(0, 3600, 1 / 200)
    filled = np.column_stack([np.interp(time_s * 30 % len(deg), np.arange(len(deg)), axis) for axis in deg.T])
    hour = Gaze(time_s, filled + np.random.default_rng(0).normal(0, 0.1, filled.shape))
    table(
        "CPU for fixations and the default detector at 200 Hz (real gaze, resampled)",
        ["Work", "Measured", "Budget"],
        [
            ["An hour in chunks of a minute, s", _cpu_s(hour, 12000), 2],
            ["Live, five chunks a second, % of a core", _cpu_s(hour[:20000], 40), 3],
        ],
    )


def _cpu_s(gaze: Gaze, chunk: int) -> float:
    start_s = time.process_time()
    chunks = (gaze[first : first + chunk] for first in range(0, len(gaze), chunk))
    reading_found(find_fixations(chunks), load_detector("combined"))
    return time.process_time() - start_s


if __name__ == "__main__":
    recorded = Sources.load(Path(sys.argv[1]))
    speed(recorded.tasks)
    other_devices(Path(sys.argv[1]))
    other_people(recorded)
