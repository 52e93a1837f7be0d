"""The three methods and a constant guess on the same reading, each with models from other readers."""

import time
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from benchmarks.counting.folds import Fold
from benchmarks.counting.scores import COLUMNS, Score, figures
from benchmarks.counting.sittings import Sitting
from benchmarks.report import table
from training.layings import layings
from wordometer.counting.counter import Counter, Method
from wordometer.counting.estimated import load_rates
from wordometer.tally import Passage

VISITS = 120  # for each fold
LENGTHS = {
    "any": range(10**6),
    "under 60": range(60),
    "60 to 149": range(60, 150),
    "150 and up": range(150, 10**6),
}
CONSTANT = "constant"


def report_rig(title: str, sittings: Sequence[Sitting], folds: Sequence[Fold]) -> None:
    scores, cpu_s = defaultdict(list), defaultdict[str, float](float)
    for fold in folds:
        readers, methods = {trial.reader for trial in fold.held_out}, fold.methods
        usual = round(np.median([len(sitting.read) for sitting in sittings if sitting.read]))
        for sitting in (sitting for sitting in sittings if sitting.reader in readers):
            scores[CONSTANT].append(_guess(len(sitting.read), usual))
            for name, method in methods.items():
                started_s = time.process_time()
                scores[name].append(Score.of(_passages(sitting, method), sitting.read))
                cpu_s[name] += time.process_time() - started_s
    takes = len({sitting.name.rsplit("-")[-1] for sitting in sittings})
    minutes = sum(sitting.looks.fixations.end_s[-1] for sitting in sittings) / 60
    rows = [
        (
            name,
            *figures(each),
            sum(score.counted for score in each if not score.true) / takes,
            sum(score.on_wrong_pages for score in each if score.true) / takes,
            cpu_s[name] / minutes,
        )
        for name, each in scores.items()
    ]
    columns = ("Method", *COLUMNS, "Leafing, words a take", "Wrong page, words a take", "CPU s a minute")
    table(f"{title}: {len(sittings)} recordings, held-out readers", columns, rows)


def report_lengths(data: Path, folds: Sequence[Fold]) -> None:
    """The rig's recordings are alike in length, which flatters a regression and a guess."""
    scores = defaultdict(list)
    for fold in folds:
        usual = round(np.median([len(laying.words) for laying in fold.examples]))
        for laying in layings(data, fold.held_out, VISITS, np.random.default_rng(1)):
            scores[CONSTANT].append(_guess(len(laying.words), usual))
            for name, method in fold.methods.items():
                passages = method(laying.visit, None).passages
                scores[name].append(Score.of(passages, {(None, word) for word in laying.words}))
    rows = [
        (length, name, len(chosen := [score for score in each if score.true in words]), *figures(chosen))
        for length, words in LENGTHS.items()
        for name, each in scores.items()
    ]
    title = "Two lines to whole pages: human scanpaths, simulated pages and error, held-out readers"
    table(title, ("Words read", "Method", "Visits", *COLUMNS), rows)


def _guess(true: int, usual: int) -> Score:
    return Score(true, usual, abs(usual - true))


def _passages(sitting: Sitting, method: Method) -> list[Passage]:
    batch = sitting.looks, sitting.looks.fixations.end_s[-1]
    steps = Counter(method, load_rates(None)).count([batch], live=False)
    return [passage for step in steps for passage in step.settled.passages]
