"""Counts from gaze alone: in bouts of reading that are long and sure enough to be nothing else."""

from collections.abc import Iterator

import numpy as np

from wordometer.arrays import Bools, Floats, Ints
from wordometer.counting.estimated.effort import effort_of
from wordometer.counting.estimated.rates import Rates
from wordometer.gaze.events import Fixations
from wordometer.tally import Passage

METHOD = "gaze"
_BREAK_S = 2.0  # the detector's doubts in mid-line are shorter
# Looking about passes for a line or two now and then, and seldom with confidence.
_SURE, _FEWEST_SURE_FIXATIONS, _FEWEST_LINES = 0.9, 16, 2.0


def bouts(fixations: Fixations, reading: Floats, free: Bools) -> Iterator[Ints]:
    """The fixations of each bout among those that are `free` to be counted."""
    rows = np.flatnonzero((reading >= 0.5) & free)
    paused = fixations.start_s[rows[1:]] - fixations.end_s[rows[:-1]] > _BREAK_S
    interrupted = np.diff(np.cumsum(~free)[rows]) > 0
    for bout in np.split(rows, np.flatnonzero(paused | interrupted) + 1):
        if np.count_nonzero(reading[bout] >= _SURE) >= _FEWEST_SURE_FIXATIONS:
            yield np.arange(bout[0], bout[-1] + 1)


def count_by_gaze(bout: Fixations, rates: Rates) -> list[Passage]:
    """A passage for each line. A line read again counts again: gaze cannot tell going back from scrolling."""
    effort = effort_of(bout)
    if effort is None or effort.total[-1] < _FEWEST_LINES:
        return []
    shares = np.cumsum(effort.ground_deg) / effort.ground_deg.sum()
    words = np.diff(np.round(shares * rates.words(effort.total)), prepend=0)
    starts_s, ends_s = bout.start_s[effort.starts], bout.end_s[np.r_[effort.starts[1:], len(bout)] - 1]
    model = rates.model
    return [
        Passage(float(start_s), float(end_s), int(count), METHOD, model)
        for start_s, end_s, count in zip(starts_s, ends_s, words, strict=True)
        if count
    ]
