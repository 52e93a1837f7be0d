"""Cuts the stream of looks into pieces that are counted whole: visits to a page, and stays elsewhere.

Every fixation lands in one piece, so no reading is counted both on a page and by estimate.
"""

import math

import numpy as np

from wordometer.scene.looks import Looks

_BRIDGED_S = 2.5  # blur, a hand or a glance aside: less than a line's worth of reading
_LONGEST_S = 180.0  # bounds the delay and the work; few pages take longer
_CUT_WITHIN_S = 30.0


def split(looks: Looks, until_s: float = math.inf) -> tuple[list[Looks], Looks]:
    """The pieces that have ended, given that `looks` is all there is up to `until_s`, and the rest."""
    pieces = []
    while len(looks) and (length := _first_length(looks, until_s)):
        pieces.append(looks[:length])
        looks = looks[length:]
    return pieces, looks


def _first_length(looks: Looks, until_s: float) -> int | None:
    start_s = looks.fixations.start_s
    latest_s = start_s[0] + _LONGEST_S
    length = _visit_length(looks, until_s) if looks.page[0] else _stay_length(looks, until_s)
    most = int(np.searchsorted(start_s, latest_s))
    if (length or len(looks)) > most:
        return _best_cut(looks[:most])
    return length


def _visit_length(looks: Looks, until_s: float) -> int | None:
    seen = np.flatnonzero(looks.page == looks.page[0])
    absent_s = np.append(looks.fixations.start_s[seen[1:]], until_s) - looks.fixations.end_s[seen]
    last = seen[absent_s > _BRIDGED_S]
    return int(last[0]) + 1 if len(last) else None


def _stay_length(looks: Looks, until_s: float) -> int | None:
    on_a_page = np.flatnonzero(looks.page)
    if len(on_a_page):
        return int(on_a_page[0])
    return len(looks) if until_s - looks.fixations.end_s[-1] > _CUT_WITHIN_S else None


def _best_cut(looks: Looks) -> int:
    """Late in the looks: outside reading if possible, else at the longest saccade, a return sweep."""
    fixations = looks.fixations
    first = int(np.searchsorted(fixations.start_s, fixations.start_s[-1] - _CUT_WITHIN_S))
    if first == len(looks) - 1:
        return len(looks)
    if looks.reading[first:].min() < 0.5:
        return first + int(looks.reading[first:].argmin()) + 1
    return first + int(np.hypot(*np.diff(fixations.deg[first:], axis=0).T).argmax()) + 1
