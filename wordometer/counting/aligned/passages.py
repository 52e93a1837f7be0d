"""From a path through the lines to the words that it read."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from wordometer.arrays import Floats, Ints
from wordometer.counting.aligned.alignment import Alignment
from wordometer.counting.aligned.guesses import AWAY, HOME
from wordometer.counting.aligned.moves import LONGEST_STEPS
from wordometer.counting.aligned.path import Path
from wordometer.counting.aligned.trace import Trace

MIN_FIXATIONS, MIN_WORDS = 4, 4  # looking about gives shorter runs that pass for reading
EDGE_STEPS = 1.5  # the eyes come only this near to the ends of a line that they read whole


@dataclass(frozen=True, slots=True)
class Run:
    """The fixations that went through a line in one go, and the words that they read."""

    fixations: Ints
    words: range


def runs_read(alignment: Alignment) -> list[Run]:
    """In order of time. Within a flow of reading, the words between two runs were passed over, and count."""
    trace, path, resumed = alignment.trace, alignment.path, alignment.resumed
    along_mm = trace.layout.along_mm(alignment.page_mm, path.home)
    next_word, runs = resumed.next_word if resumed else None, []
    for flow in _flows(path):
        if path.jumped[flow[0]]:
            next_word = None
        goes_on = flow[0] == 0 and next_word is not None
        flowed = list(_runs(trace, path.home, along_mm, flow, next_word))
        if goes_on or (len(flow) >= MIN_FIXATIONS and sum(len(run.words) for run in flowed) >= MIN_WORDS):
            runs += flowed
            next_word = flowed[-1].words.stop
    return runs


def _runs(trace: Trace, home: Ints, along_mm: Floats, flow: Ints, next_word: int | None) -> Iterator[Run]:
    for i, fixations in enumerate(np.split(flow, np.flatnonzero(np.diff(home[flow])) + 1)):
        places_mm = along_mm[fixations]
        if i:  # a sweep that falls short reads nothing on its way
            places_mm = places_mm[np.argmax(np.diff(places_mm, append=np.inf) > 0) :]
            if len(places_mm) == 1 and places_mm[0] > LONGEST_STEPS * trace.step_mm:
                continue
        covered = _covered(trace, home[fixations[0]], places_mm)
        first = covered.start if next_word is None else next_word
        next_word = max(first, covered.stop)
        yield Run(fixations, range(first, next_word))


def _flows(path: Path) -> list[Ints]:
    """The fixations on home lines, split wherever the reader jumped or looked away."""
    at_home = np.flatnonzero(path.mode == HOME)
    moved = np.diff(path.home, prepend=-2) != 0
    breaks = np.cumsum((path.mode == AWAY) | (path.jumped & moved))[at_home]
    return [flow for flow in np.split(at_home, np.flatnonzero(np.diff(breaks)) + 1) if len(flow)]


def _covered(trace: Trace, number: int, along_mm: Floats) -> range:
    line, first_word = trace.visit.page.lines[number], int(trace.layout.first_word[number])
    from_mm, to_mm = along_mm.min(), along_mm.max()
    if from_mm < EDGE_STEPS * trace.step_mm:
        from_mm = -np.inf
    if to_mm > trace.layout.length_mm[number] - EDGE_STEPS * trace.step_mm:
        to_mm = np.inf
    before = sum(word.to_mm < from_mm for word in line.words)
    return range(first_word + before, first_word + sum(word.from_mm <= to_mm for word in line.words))
