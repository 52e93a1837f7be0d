"""From a path through the lines to the words that it read."""

from dataclasses import dataclass

import numpy as np

from wordometer.arrays import Floats, Ints
from wordometer.counting.aligned.alignment import Alignment
from wordometer.counting.aligned.guesses import AWAY, HOME
from wordometer.counting.aligned.path import Path
from wordometer.counting.aligned.trace import Trace

MIN_FIXATIONS = 4
START_STEPS, END_STEPS = 1.3, 1.1


@dataclass(frozen=True, slots=True)
class Run:
    """The fixations that went through a line in one go, and the words that they read."""

    fixations: Ints
    words: range


def runs_read(alignment: Alignment) -> list[Run]:
    trace, path = alignment.trace, alignment.path
    along_mm = trace.layout.along_mm(alignment.page_mm, path.home)
    next_word = alignment.resumed.next_word if alignment.resumed else None
    runs = []
    for flow in _flows(path):
        if path.jumped[flow[0]]:
            next_word = None
        if len(flow) < MIN_FIXATIONS and not (flow[0] == 0 and next_word is not None):
            continue
        for fixations in np.split(flow, np.flatnonzero(np.diff(path.home[flow])) + 1):
            covered = _covered(trace, path.home[fixations[0]], along_mm[fixations])
            first = covered.start if next_word is None else next_word
            next_word = max(first, covered.stop)
            runs.append(Run(fixations, range(first, next_word)))
    return runs


def _flows(path: Path) -> list[Ints]:
    """The fixations on home lines, split wherever the reader jumped or looked away."""
    at_home = np.flatnonzero(path.mode == HOME)
    moved = np.diff(path.home, prepend=-2) != 0
    breaks = np.cumsum((path.mode == AWAY) | (path.jumped & moved))[at_home]
    return [flow for flow in np.split(at_home, np.flatnonzero(np.diff(breaks)) + 1) if len(flow)]


def _covered(trace: Trace, number: int, along_mm: Floats) -> range:
    line, first_word = trace.visit.page.lines[number], int(trace.layout.first_word[number])
    from_mm, to_mm = along_mm.min(), along_mm.max()
    if from_mm < START_STEPS * trace.step_mm:
        from_mm = -np.inf
    if to_mm > trace.layout.length_mm[number] - END_STEPS * trace.step_mm:
        to_mm = np.inf
    before = sum(word.to_mm < from_mm for word in line.words)
    return range(first_word + before, first_word + sum(word.from_mm <= to_mm for word in line.words))
