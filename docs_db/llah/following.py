"""The same page in a later frame. Its tilt and size are much as they were, so only a shift is sought."""

from dataclasses import replace

import cv2
import numpy as np

from docs_db.arrays import Image
from docs_db.llah.blobs import Blobs
from docs_db.llah.pairing import pair_up
from docs_db.llah.points import as_points, as_xy, projected
from docs_db.llah.sighting import Sighting
from docs_db.llah.verdict import is_convincing

# All in pixels of the page, where lines are about 13 apart.
_WINDOWS_PX = (192, 480)  # the second for a gaze in a margin, or on sparse print
_VOTERS = 30
_SAME_REACH_PX = 1.5
_CELL_PX = 4
_FARTHEST_SHIFT_PX = 320  # 15 degrees at reading distance
_CLEAR_LEAD = 1.3  # in a table the next row fits nearly as well as the right one


def follow(image: Image, at: complex, last: Sighting) -> Sighting | None:
    expected = complex(projected(last.warp.homography, np.array([at]))[0])
    if not last.printed.off_page_px(np.array([expected])) < _FARTHEST_SHIFT_PX:
        return None
    for side_px in _WINDOWS_PX:
        size = complex(side_px, side_px)
        seen = last.view.straightened(image, last.warp.homography, expected - size / 2, size)
        seen = seen[np.argsort(abs(seen.centre - at))]
        shift_px = _shift_px(seen[:_VOTERS].projected(last.warp.homography), last.printed.blobs)
        if shift_px is not None:
            pairing = pair_up(seen, at, last.printed, last.warp.flat_and_shifted(shift_px))
            if pairing and is_convincing(pairing):
                return replace(last, warp=pairing.warp)
    return None


def _shift_px(expected: Blobs, printed: Blobs) -> complex | None:
    """Any two blobs of the same length vote for the shift between them. None unless one clearly wins."""
    alike = abs(abs(expected.reach)[:, None] - abs(printed.reach)) < _SAME_REACH_PX
    ours, theirs = np.divmod(np.flatnonzero(alike), len(printed))
    shifts = as_xy(printed.centre[theirs] - expected.centre[ours]).astype(np.float32)
    if not len(shifts):
        return None
    side, span = 2 * _FARTHEST_SHIFT_PX // _CELL_PX, [-_FARTHEST_SHIFT_PX, _FARTHEST_SHIFT_PX]
    counts = cv2.calcHist([shifts[None]], [1, 0], None, [side, side], span * 2)
    votes = cv2.boxFilter(counts.astype(np.uint8), -1, (3, 3), normalize=False)
    _, most, _, winner = cv2.minMaxLoc(votes)
    cv2.circle(votes, winner, 3, (0,), cv2.FILLED)  # the filter spreads a peak over three cells each way
    if most <= _CLEAR_LEAD * votes.max():
        return None
    middle = complex(*(np.add(winner, 0.5) * _CELL_PX - _FARTHEST_SHIFT_PX))
    near = as_points(shifts) - middle
    return complex(middle + near[abs(near) < 3 * _CELL_PX].mean())
