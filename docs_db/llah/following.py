"""The same page in a later frame. Its tilt and size are much as they were, so only a shift is sought."""

from dataclasses import replace

import cv2
import numpy as np

from docs_db.arrays import Image
from docs_db.llah.blobs import Blobs
from docs_db.llah.pairing import Pairs, consistent, pair_up
from docs_db.llah.points import as_xy, projected
from docs_db.llah.sighting import Sighting
from docs_db.llah.verdict import is_convincing

# All in pixels of the page, where lines are about 13 apart.
_WINDOWS_PX = (240, 480)  # the second for a gaze in a margin, or on sparse print
_VOTERS = 40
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
        pairs = consistent(_shifted_pairs(seen[:_VOTERS], last), last.view.zoom)
        pairing = pairs and pair_up(seen, last.printed, pairs)
        if pairing and is_convincing(pairing, at):
            return replace(last, warp=pairing.warp)
    return None


def _shifted_pairs(seen: Blobs, last: Sighting) -> Pairs:
    """Any two blobs of the same length vote for the shift between them. Gives the pairs of a clear winner."""
    printed, expected = last.printed.blobs, seen.projected(last.warp.homography)
    ours, theirs = np.nonzero(abs(abs(expected.reach)[:, None] - abs(printed.reach)) < _SAME_REACH_PX)
    shifts = as_xy(printed.centre[theirs] - expected.centre[ours])
    cells = ((shifts + _FARTHEST_SHIFT_PX) // _CELL_PX).astype(int)
    side = 2 * _FARTHEST_SHIFT_PX // _CELL_PX
    within = ((cells >= 0) & (cells < side)).all(1)
    counts = np.bincount(cells[within] @ (1, side), minlength=side * side).reshape(side, side)
    votes = cv2.boxFilter(counts.astype(np.float32), -1, (3, 3), normalize=False)
    _, most, _, winner = cv2.minMaxLoc(votes)
    cv2.circle(votes, winner, 3, (0,), cv2.FILLED)  # the filter spreads a peak over three cells each way
    chosen = (abs(cells - winner) <= 1).all(1) & (most > _CLEAR_LEAD * votes.max())
    return Pairs(seen.centre[ours[chosen]], printed.centre[theirs[chosen]])
