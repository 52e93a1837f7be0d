"""The same page in a later frame. Its tilt and size are much as they were, so only a shift is sought."""

from dataclasses import replace

import numpy as np

from docs_db.arrays import Image
from docs_db.llah.pairing import pair_up
from docs_db.llah.points import projected
from docs_db.llah.shifting import FARTHEST_SHIFT_PX, agreed_shift_px
from docs_db.llah.sighting import Sighting
from docs_db.llah.verdict import is_convincing

# In pixels of the page, where lines are about 13 apart.
_WINDOWS_PX = (192, 480)  # the second for a gaze in a margin, and for sparse or very regular print
_VOTERS = (30, 80)


def follow(image: Image, at: complex, last: Sighting) -> Sighting | None:
    expected = complex(projected(last.warp.homography, np.array([at]))[0])
    if not last.printed.off_page_px(np.array([expected])) < FARTHEST_SHIFT_PX:
        return None
    for side_px, voters in zip(_WINDOWS_PX, _VOTERS, strict=True):
        size = complex(side_px, side_px)
        seen = last.view.straightened(image, last.warp.homography, expected - size / 2, size)
        seen = seen[np.argsort(abs(seen.centre - at))]
        shift_px = agreed_shift_px(seen[:voters].projected(last.warp.homography), last.printed.blobs)
        if shift_px is not None:
            pairing = pair_up(seen, at, last.printed, last.warp.flat_and_shifted(shift_px))
            if pairing and is_convincing(pairing):
                return replace(last, warp=pairing.warp)
    return None
