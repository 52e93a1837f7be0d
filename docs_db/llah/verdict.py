"""Whether a pairing shows this very page, and not one that shares a template or some paragraphs with it.

The share of blobs that pair cannot tell: it is 60% both on a crumpled invoice and on the wrong page of a
manual. But creases and words that ran together lie scattered among paired blobs, while another
page's words lie together, in lines.
"""

import numpy as np

from docs_db.arrays import Bools
from docs_db.llah.pairing import Pairing

_PROMISING_PAIRS, _PROMISING_SHARE = 10, 0.15
_FEWEST_PAIRS, _LEAST_SHARE = 20, 0.45  # unrelated pages reach one or the other, by tables and dotted lines
_MOST_FOREIGN = 0.07  # to the pairs; nearly all true pages are under 0.05, and look-alikes over 0.11
_WORD_REACH_PX = (5, 50)  # shorter blobs have no direction, and longer ones are rules
_PARALLEL_RAD = np.radians(6)
_TELLING_PAIRS, _TELLING_COVER = 50, 0.15  # either will do
_AT_HAND = 12  # blobs nearest to the point
_SURE_SHARE, _SURE_FOREIGN, _SURE_COVER = 0.7, 0.02, 0.3
_JUST_OFF_PX = 45  # three lines, as far as gaze errs


def is_promising(pairing: Pairing) -> bool:
    """Worth a closer look."""
    enough = pairing.paired.sum() >= max(_PROMISING_PAIRS, _PROMISING_SHARE * len(pairing.paired))
    return bool(enough and pairing.off_page_px < _JUST_OFF_PX)


def is_certain(pairing: Pairing) -> bool:
    """So much of the page fits so well that no closer look is needed."""
    pairs = pairing.paired.sum()
    return is_convincing(pairing) and bool(
        pairs >= _SURE_SHARE * len(pairing.paired)
        and pairs >= _SURE_COVER * len(pairing.printed.blobs)
        and _foreign(pairing).sum() <= _SURE_FOREIGN * pairs
    )


def is_convincing(pairing: Pairing) -> bool:
    """This is the page, the point is on it or only just off, and no other print lies over it there."""
    pairs = pairing.paired.sum()
    if pairs < max(_FEWEST_PAIRS, _LEAST_SHARE * len(pairing.paired)) or not is_promising(pairing):
        return False
    foreign = _foreign(pairing)
    at_hand = np.argsort(abs(pairing.blobs.centre - pairing.place))[:_AT_HAND]
    return bool(foreign.sum() <= _MOST_FOREIGN * pairs and foreign[at_hand].mean() < 0.5)


def is_telling(pairing: Pairing) -> bool:
    """Enough of the page to name it among thousands. A column of numbers fits many an index."""
    return bool(pairing.paired.sum() >= min(_TELLING_PAIRS, _TELLING_COVER * len(pairing.printed.blobs)))


def _foreign(pairing: Pairing) -> Bools:
    """Words that the page does not have, among others that it does not have."""
    reach = pairing.blobs.reach
    wordlike = (abs(reach) > _WORD_REACH_PX[0]) & (abs(reach) < _WORD_REACH_PX[1])
    doubled = reach**2  # the same for either end
    lines = doubled[pairing.paired & wordlike].sum()
    parallel = abs(np.angle(doubled * lines.conjugate())) < 2 * _PARALLEL_RAD
    return np.asarray(wordlike & parallel & ~pairing.paired & (pairing.paired_neighbours <= 1))
