"""Return sweeps: the line-break detector of Kunze and others 2013, section II.C."""

import numpy as np

from docs_db.page import Page
from wordometer.arrays import Floats, Ints
from wordometer.counting.layout import Layout

# The eyes cover about four fifths of a line, and few regressions cover half of one.
SWEEP_SHARE = 0.45


def return_sweeps(along: Floats, line_length: float) -> Ints:
    """The fixations that sweeps land on, given (n,) places in the direction of reading, in any unit.

    A sweep is a run of backward saccades, since most fall short and are corrected. The paper asks
    for a large enough box around the gaze before it; we ask for width alone, as a line has no height.

    >>> return_sweeps(np.array([5, 30, 22, 60, 90, 25, 4, 35, 70, 95, 8]), line_length=100)
    array([ 5, 10])
    """
    saccades = np.diff(along)
    runs = np.flatnonzero(np.diff(np.r_[False, saccades < 0, False])).reshape(-1, 2)
    long_runs = runs[along[runs[:, 0]] - along[runs[:, 1]] > SWEEP_SHARE * line_length]
    return np.array([first + saccades[first:last].argmin() + 1 for first, last in long_runs], int)


def sweeps_on(page: Page, page_mm: Floats) -> Ints:
    """`return_sweeps` for (n, 2) fixations on a page, in the direction that most of it is read."""
    if not page.lines:
        return np.empty(0, int)
    layout = Layout.of(page)
    return return_sweeps(page_mm @ layout.axes[0], layout.full_line_mm)
