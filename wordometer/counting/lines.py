"""The simple method of Kunze and others 2013, section II.D: N words a line, times L line breaks plus one."""

from dataclasses import dataclass

import numpy as np

from wordometer.arrays import Ints
from wordometer.counting.sweeps import sweeps_on
from wordometer.counting.visit import Count, Offset, Visit
from wordometer.tally import Passage

# Fewer fixations than it takes to read a line are the detector's spill from a neighbouring page.
MIN_FIXATIONS = 5


@dataclass(frozen=True, slots=True)
class LinesRead:
    """The paper's N, and the reading fixations of a visit, split at its L line breaks."""

    words_per_line: float
    fixations: list[Ints]

    @property
    def words(self) -> float:
        return self.words_per_line * len(self.fixations)


def count(visit: Visit, offset: Offset | None = None) -> Count:
    """Line breaks do not depend on the tracker's error, so `offset` is not used."""
    read = lines_read(visit)
    return shared_among(read, visit, read.words, "lines", "kunze-2013")


def lines_read(visit: Visit) -> LinesRead:
    reading = np.flatnonzero(visit.reading > 0.5)
    if len(reading) < MIN_FIXATIONS or not visit.page.words:
        return LinesRead(0, [])
    breaks = sweeps_on(visit.page, visit.page_mm[reading])
    return LinesRead(visit.page.words / len(visit.page.lines), np.split(reading, breaks))


def shared_among(read: LinesRead, visit: Visit, words: float, method: str, model: str) -> Count:
    """Dates an estimate by giving each line an equal part of it."""
    start_s, end_s = visit.fixations.start_s, visit.fixations.end_s
    parts = np.diff(np.linspace(0, words, len(read.fixations) + 1).round())
    passages = tuple(
        Passage(float(start_s[line[0]]), float(end_s[line[-1]]), int(part), method, model)
        for line, part in zip(read.fixations, parts, strict=True)
        if part > 0
    )
    return Count(passages, visit.reading, visit.page_mm)
