"""Counts a visit by alignment, from where the last one left off."""

import numpy as np

from wordometer.arrays import Floats
from wordometer.counting.aligned.error import OFFSET, OFFSET_DEG, Errors, kept_over
from wordometer.counting.aligned.guesses import AWAY, HOME, NO_LINE, Guesses
from wordometer.counting.aligned.habits import MODEL, Habits, shipped_habits
from wordometer.counting.aligned.moves import sweep_chance
from wordometer.counting.aligned.passages import Run, runs_read
from wordometer.counting.aligned.path import Path, likeliest
from wordometer.counting.aligned.search import search
from wordometer.counting.aligned.trace import Trace
from wordometer.counting.visit import Bookmark, Count, Offset, Visit
from wordometer.tally import Passage

NEW_PAGE_DEG = 0.4  # the error differs by about this much from the foot of a page to the head of the next
PAGE_END_ODDS = 10  # people leave a page at its end far more often than after any other line
SETTLING_FIXATIONS = 50  # the offset along the lines is learnt from the next few sweeps


def count(visit: Visit, offset: Offset | None = None, habits: Habits | None = None) -> Count:
    """The words read, in passages of about a line. Words that are read again come again."""
    if not len(visit.fixations) or not visit.page.words:
        return Count((), np.zeros(len(visit.fixations)), visit.page_mm, offset)
    bookmark = offset.bookmark if offset and offset.bookmark and offset.bookmark.page == visit.page else None
    trace = Trace.of(visit, habits or shipped_habits(), bookmark.time_s if bookmark else -np.inf)
    layers, guesses = search(trace, _first_guess(trace, offset, bookmark))
    final = _on_leaving(trace, guesses)
    path = likeliest(layers, final)
    page_mm = _corrected(trace, path)
    runs = runs_read(
        trace, path, trace.layout.along_mm(page_mm, path.home), bookmark.next_word if bookmark else None
    )
    if not runs:
        return Count((), np.zeros(len(page_mm)), page_mm, offset)
    start_s, end_s = visit.fixations.start_s.tolist(), visit.fixations.end_s.tolist()
    passages = tuple(
        Passage(start_s[at[0]], end_s[at[-1]], len(words), "aligned", MODEL, first_word=words.start)
        for at, words in ((run.fixations, run.words) for run in runs)
        if words
    )
    deg, spread_deg = _last_offset(trace, guesses.errors, final, path)
    return Count(
        passages, path.reading, page_mm, Offset(end_s[-1], deg, spread_deg, _bookmark(trace, path, runs[-1]))
    )


def _first_guess(trace: Trace, offset: Offset | None, bookmark: Bookmark | None) -> Guesses:
    axes, noise = trace.layout.axes, trace.noise
    if offset:
        spread_deg = np.hypot(np.abs(axes) @ offset.spread_deg, 0 if bookmark else NEW_PAGE_DEG)
        seconds = np.abs(trace.visit.fixations.start_s[:1] - offset.time_s)
        errors = Errors.starting(axes @ offset.deg, spread_deg, noise).faded(
            kept_over(seconds, np.zeros(1), noise), noise
        )
    else:
        errors = Errors.starting(np.zeros(2), np.full(2, OFFSET_DEG), noise)
    mode, line, along_mm = (HOME, bookmark.line, bookmark.along_mm) if bookmark else (AWAY, NO_LINE, 0.0)
    home, place = np.array([line]), np.array([along_mm / trace.step_mm])
    return Guesses(np.ones(1), np.array([mode]), home, home, place, place, errors)


def _on_leaving(trace: Trace, guesses: Guesses) -> Floats:
    """The guesses' probabilities, now that the visit is over."""
    finished = sweep_chance(trace, guesses, trace.visit.mm_per_deg[-1] / trace.step_mm)
    weight = guesses.weight * (
        1 + PAGE_END_ODDS * finished * (guesses.home == len(trace.visit.page.lines) - 1)
    )
    return np.asarray(weight / weight.sum())


def _corrected(trace: Trace, path: Path) -> Floats:
    later = np.minimum(np.arange(len(path.mode)) + SETTLING_FIXATIONS, len(path.mode) - 1)
    error_deg = np.column_stack([path.error_deg[later, 0], path.error_deg[:, 1]])
    return np.asarray(trace.visit.page_mm - error_deg @ trace.layout.axes * trace.visit.mm_per_deg[:, None])


def _last_offset(
    trace: Trace, errors: Errors, final: Floats, path: Path
) -> tuple[tuple[float, float], tuple[float, float]]:
    """The path's offset on the page's axes, with a spread that covers the other guesses too."""
    chosen_deg = errors.offset_deg[path.state[-1]]
    own_variance = np.column_stack([errors.along_variance, errors.covariance[:, OFFSET, OFFSET]])
    spread_deg = np.sqrt(final @ (own_variance + (errors.offset_deg - chosen_deg) ** 2))
    right, down = (chosen_deg @ trace.layout.axes).tolist()
    wide, high = (spread_deg @ np.abs(trace.layout.axes)).tolist()
    return (right, down), (wide, high)


def _bookmark(trace: Trace, path: Path, last: Run) -> Bookmark:
    visit, lines = trace.visit, path.home[last.fixations]
    reach_mm = trace.layout.along_mm(visit.page_mm[last.fixations], lines).max()
    time_s = visit.fixations.end_s[last.fixations[-1]]
    return Bookmark(visit.page, float(time_s), int(lines[0]), float(reach_mm), last.words.stop)
