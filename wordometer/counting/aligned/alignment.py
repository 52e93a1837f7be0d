"""Aligns one visit, starting from what the last one learnt of the tracker and of the reader's place."""

from dataclasses import dataclass

import numpy as np

from wordometer.arrays import Floats
from wordometer.counting.aligned.error import OFFSET, OFFSET_DEG, Errors, kept_over
from wordometer.counting.aligned.guesses import AWAY, HOME, NO_LINE, Guesses
from wordometer.counting.aligned.habits import Habits
from wordometer.counting.aligned.moves import sweep_chance
from wordometer.counting.aligned.path import Path, likeliest
from wordometer.counting.aligned.search import search
from wordometer.counting.aligned.trace import Trace
from wordometer.counting.visit import Bookmark, Offset, Visit

NEW_PAGE_DEG = 0.4  # the error differs by about this much from the foot of a page to the head of the next
PAGE_END_ODDS = 10  # people leave a page at its end far more often than after any other line
SETTLING_FIXATIONS = 50  # the offset along the lines is learnt from the next few sweeps


@dataclass(frozen=True, slots=True)
class Alignment:
    """`page_mm` (n, 2) is the fixations less the tracker's error, and `offset` that error at the end.

    `resumed` is where an earlier visit to the same page left off.
    """

    trace: Trace
    path: Path
    page_mm: Floats
    offset: Offset
    resumed: Bookmark | None


def align(visit: Visit, offset: Offset | None, habits: Habits) -> Alignment:
    """For a visit with at least one fixation, to a page with at least one line."""
    bookmark = offset.bookmark if offset and offset.bookmark and offset.bookmark.page == visit.page else None
    trace = Trace.of(visit, habits, bookmark.time_s if bookmark else -np.inf)
    layers, guesses = search(trace, _first_guess(trace, offset, bookmark))
    final = _on_leaving(trace, guesses)
    path = likeliest(layers, final)
    last = _last_offset(trace, guesses.errors, final, path)
    return Alignment(trace, path, _corrected(trace, path), last, bookmark)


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
    return Guesses(np.ones(1), np.array([mode]), home, home, place, place, np.zeros(1, bool), errors)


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


def _last_offset(trace: Trace, errors: Errors, final: Floats, path: Path) -> Offset:
    """The path's offset on the page's axes, with a spread that covers the other guesses too."""
    chosen_deg = errors.offset_deg[path.state[-1]]
    own_variance = np.column_stack([errors.along_variance, errors.covariance[:, OFFSET, OFFSET]])
    spread_deg = np.sqrt(final @ (own_variance + (errors.offset_deg - chosen_deg) ** 2))
    right, down = (chosen_deg @ trace.layout.axes).tolist()
    wide, high = (spread_deg @ np.abs(trace.layout.axes)).tolist()
    return Offset(float(trace.visit.fixations.end_s[-1]), (right, down), (wide, high))
