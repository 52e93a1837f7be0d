"""Verification: from a few pairs of blobs outwards, pair all that the picture and the page share."""

from dataclasses import dataclass

import cv2
import numpy as np

from docs_db.arrays import Bools
from docs_db.llah.blobs import Blobs, Points, as_xy, nearest
from docs_db.llah.features import Print
from docs_db.llah.warp import Warp

# All in pixels of the page, where lines are about 13 apart.
_SEED_PX = 6.0
_PAIRED_PX = 2.0
_MOST_DOUBT_PX = 3.0
_ROUNDS = 10


@dataclass(frozen=True, slots=True)
class Pairing:
    """For each blob of the picture: its place on the page, whether that is sure, and whether the page has it too."""

    warp: Warp
    places: Points
    tried: Bools
    paired: Bools


def pair_up(seen: Blobs, printed: Print, scene: Points, page: Points) -> Pairing | None:
    """`scene` and `page` are guessed pairs, some of them wrong. None if the page is plainly another."""
    _, agreeing = cv2.estimateAffine2D(
        as_xy(scene), as_xy(page), ransacReprojThreshold=_SEED_PX, maxIters=200, refineIters=0
    )
    if agreeing is None or agreeing.sum() < 5:
        return None
    scene, page = scene[agreeing.ravel() > 0], page[agreeing.ravel() > 0]
    count = 0
    for _ in range(_ROUNDS):
        warp = Warp.fitted(scene, page, printed.size_px)
        places, doubt_px = warp.with_doubt(seen.centre)
        reach = warp.flat(seen.centre + seen.reach) - warp.flat(seen.centre)
        twin, apart_px = nearest(Blobs(places, reach, seen.area), printed.blobs)
        tried = (doubt_px < _MOST_DOUBT_PX) & (off_page_px(places, printed) == 0)
        paired = tried & (apart_px < _PAIRED_PX + doubt_px)
        if paired.sum() < max(6, 0.3 * tried.sum()):
            return None
        if paired.sum() <= 1.03 * count:
            break
        count = paired.sum()
        scene, page = seen.centre[paired], printed.blobs.centre[twin[paired]]
    return Pairing(warp, places, tried, paired)


def off_page_px(places: Points, printed: Print) -> np.ndarray:
    size = printed.size_px
    return np.hypot(
        places.real - places.real.clip(0, size.real), places.imag - places.imag.clip(0, size.imag)
    )


def is_convincing(pairing: Pairing) -> bool:
    return bool(pairing.paired.sum() >= max(20, 0.6 * pairing.tried.sum()))
