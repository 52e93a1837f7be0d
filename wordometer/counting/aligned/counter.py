"""Counts a visit by alignment, and notes where it left off."""

from dataclasses import replace

import numpy as np

from wordometer.counting.aligned.alignment import Alignment, align
from wordometer.counting.aligned.habits import MODEL, Habits, shipped_habits
from wordometer.counting.aligned.passages import Run, runs_read
from wordometer.counting.visit import Bookmark, Count, Offset, Visit
from wordometer.tally import Passage


def count(visit: Visit, offset: Offset | None = None, habits: Habits | None = None) -> Count:
    """The words read, in passages of about a line. Words that are read again come again."""
    nothing = Count((), np.zeros(len(visit.fixations)), visit.page_mm, offset)
    if not len(visit.fixations) or not visit.page.words:
        return nothing
    alignment = align(visit, offset, habits or shipped_habits())
    if not (runs := runs_read(alignment)):
        return nothing
    start_s, end_s = visit.fixations.start_s.tolist(), visit.fixations.end_s.tolist()
    passages = tuple(
        Passage(start_s[at[0]], end_s[at[-1]], len(words), "aligned", MODEL, first_word=words.start)
        for at, words in ((run.fixations, run.words) for run in runs)
        if words
    )
    offset = replace(alignment.offset, bookmark=_bookmark(alignment, runs[-1]))
    return Count(passages, alignment.path.reading, alignment.page_mm, offset)


def _bookmark(alignment: Alignment, last: Run) -> Bookmark:
    visit, lines = alignment.trace.visit, alignment.path.home[last.fixations]
    reach_mm = alignment.trace.layout.along_mm(visit.page_mm[last.fixations], lines).max()
    time_s = visit.fixations.end_s[last.fixations[-1]]
    return Bookmark(visit.page, float(time_s), int(lines[0]), float(reach_mm), last.words.stop)
