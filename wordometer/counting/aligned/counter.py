"""Counts a visit by alignment, from where the last one left off."""

import numpy as np

from wordometer.counting.aligned.error import OFFSET, OFFSET_DEG, Errors
from wordometer.counting.aligned.habits import MODEL, Habits, shipped_habits
from wordometer.counting.aligned.moves import AWAY, HOME, NO_LINE, Guesses
from wordometer.counting.aligned.passages import runs_read
from wordometer.counting.aligned.search import ending, likeliest, search
from wordometer.counting.aligned.trace import Trace
from wordometer.counting.visit import Bookmark, Count, Offset, Visit
from wordometer.tally import Passage

NEW_PAGE_DEG = 0.4
SETTLING_FIXATIONS = 50


def count(visit: Visit, offset: Offset | None = None, habits: Habits | None = None) -> Count:
    if not len(visit.fixations) or not visit.page.words:
        return Count((), np.zeros(len(visit.fixations)), visit.page_mm, offset)
    bookmark = offset.bookmark if offset and offset.bookmark and offset.bookmark.page == visit.page else None
    trace = Trace.of(visit, habits or shipped_habits(), bookmark.time_s if bookmark else -np.inf)
    layout, fixations = trace.layout, visit.fixations
    if offset:
        spread = np.hypot(np.abs(layout.axes) @ offset.spread_deg, 0 if bookmark else NEW_PAGE_DEG)
        errors = Errors.starting(layout.axes @ offset.deg, spread, trace.noise).later(
            max(0, fixations.start_s[0] - offset.time_s), 0, trace.noise
        )
    else:
        errors = Errors.starting(np.zeros(2), np.full(2, OFFSET_DEG), trace.noise)
    mode, line, place = (
        (HOME, bookmark.line, bookmark.along_mm / trace.step_mm) if bookmark else (AWAY, NO_LINE, 0.0)
    )
    guesses = Guesses(*(np.array([value]) for value in (1.0, mode, line, line, place, place)))
    steps, errors = search(trace, guesses, errors)
    final = ending(trace, steps[-1].guesses)
    path, last = likeliest(steps, final)

    n = len(path)
    error_deg = np.c_[
        path.error_deg[np.minimum(np.arange(n) + SETTLING_FIXATIONS, n - 1), 0], path.error_deg[:, 1]
    ]
    page_mm = visit.page_mm - error_deg @ layout.axes * visit.mm_per_deg[:, None]
    runs = runs_read(
        trace, path, layout.along_mm(page_mm, path.home), bookmark.next_word if bookmark else None
    )
    passages = tuple(
        Passage(
            float(fixations.start_s[run.fixations[0]]),
            float(fixations.end_s[run.fixations[-1]]),
            len(run.words),
            "aligned",
            MODEL,
            first_word=run.words.start,
        )
        for run in runs
        if run.words
    )
    if not runs:
        return Count((), np.zeros(n), page_mm, offset)
    believed = np.c_[errors.along, errors.across[:, OFFSET]]
    variance = final @ (
        np.c_[errors.along_variance, errors.covariance[:, OFFSET, OFFSET]] + (believed - believed[last]) ** 2
    )
    right, down = believed[last] @ layout.axes
    across, along = np.sqrt(variance) @ np.abs(layout.axes)
    ended = runs[-1].fixations
    line = int(path.home[ended[0]])
    mark = Bookmark(
        visit.page,
        float(fixations.end_s[ended[-1]]),
        line,
        float(layout.along_mm(visit.page_mm[ended], path.home[ended]).max()),
        runs[-1].words.stop,
    )
    return Count(
        passages,
        path.reading,
        page_mm,
        Offset(float(fixations.end_s[-1]), (float(right), float(down)), (float(across), float(along)), mark),
    )
