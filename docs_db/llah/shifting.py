"""Where blobs lie on a page, when their size and tilt are known already and only a shift is not."""

import cv2
import numpy as np

from docs_db.llah.blobs import Blobs
from docs_db.llah.points import as_points, as_xy

# All in pixels of the page, where lines are about 13 apart.
FARTHEST_SHIFT_PX = 320  # 15 degrees at reading distance
_SAME_REACH_PX = 1.5
_SAME_END_PX, _TURN_RAD = 0.6, 0.12  # ideographs give blobs of much one length, but not of one direction
_CELL_PX = 4
_CLEAR_LEAD = 1.3  # in a table the next row fits nearly as well as the right one


def agreed_shift_px(expected: Blobs, printed: Blobs) -> complex | None:
    """Any two blobs of one length and direction vote for the shift between them. None if no shift leads."""
    alike = abs(abs(expected.reach)[:, None] - abs(printed.reach)) < _SAME_REACH_PX
    ours, theirs = np.divmod(np.flatnonzero(alike), len(printed))
    reach, other = expected.reach[ours], printed.reach[theirs]
    parallel = np.minimum(abs(reach - other), abs(reach + other)) < _SAME_END_PX + _TURN_RAD * abs(reach)
    shifts = as_xy(printed.centre[theirs[parallel]] - expected.centre[ours[parallel]]).astype(np.float32)
    if not len(shifts):
        return None
    side, span = 2 * FARTHEST_SHIFT_PX // _CELL_PX, [-FARTHEST_SHIFT_PX, FARTHEST_SHIFT_PX]
    counts = cv2.calcHist([shifts[None]], [1, 0], None, [side, side], span * 2)
    votes = cv2.boxFilter(counts.astype(np.uint8), -1, (3, 3), normalize=False)
    _, most, _, winner = cv2.minMaxLoc(votes)
    cv2.circle(votes, winner, 3, (0,), cv2.FILLED)  # the filter spreads a peak over three cells each way
    if most <= _CLEAR_LEAD * votes.max():
        return None
    middle = complex(*(np.add(winner, 0.5) * _CELL_PX - FARTHEST_SHIFT_PX))
    near = as_points(shifts) - middle
    return complex(middle + near[abs(near) < 3 * _CELL_PX].mean())
