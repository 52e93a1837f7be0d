"""From a few pairs of blobs outwards, pair all that a picture and a page share."""

from dataclasses import dataclass

import cv2
import numpy as np

from docs_db.arrays import Bools, Ints
from docs_db.llah.blobs import Blobs, most_alike, neighbours
from docs_db.llah.features import Print
from docs_db.llah.points import Points, as_xy
from docs_db.llah.warp import Warp

# Pixels here are the page's, where lines are about 13 apart.
_RANSAC_PX = 6.0  # wide enough for an affine map of a curved page, and under half a line
_FEWEST_PAIRS = 5  # of the six that one key gives
_MOST_SQUASH = 2.5  # a tilt of 66 degrees
_MOST_RESCALE = 2.0  # print further from the size of a view does not give the page's blobs
_PAIRED_PX = 2.5  # three times the noise in a blob's centre
_REACH_ERROR_PX, _REACH_ERROR_SHARE = 1.5, 0.12  # blur lengthens a blob; a curl foreshortens it
_DRIFT_PX, _DRIFT_SHARE = 1.5, 0.07  # how a warp's error may differ between neighbours, by their distance
_NEIGHBOURS, _SECONDERS = 6, 2
_ROUNDS, _STILL_GROWING = 12, 1.02  # most pages take three or four rounds
_NEARLY_ALL = 0.8  # of the blobs; the rest have split or joined


@dataclass(frozen=True, slots=True)
class Pairs:
    """Places (n,) in the picture, and on the page."""

    scene: Points
    page: Points


@dataclass(frozen=True, slots=True)
class Pairing:
    """The picture's blobs that fall on the sheet, in its pixels, and which of them the page has too.

    `place` is that of the point that was asked about.
    """

    printed: Print
    warp: Warp
    place: complex
    blobs: Blobs
    paired: Bools
    paired_neighbours: Ints

    @property
    def off_page_px(self) -> float:
        return float(self.printed.off_page_px(np.array([self.place]))[0])


def agreed_warp(guesses: Pairs, printed: Print, zoom: float) -> Warp | None:
    """The way for the page to lie that most guesses agree on, if a camera could have seen it so."""
    if len(guesses.scene) < _FEWEST_PAIRS:
        return None
    affine, mask = cv2.estimateAffine2D(
        as_xy(guesses.scene),
        as_xy(guesses.page),
        ransacReprojThreshold=_RANSAC_PX,
        maxIters=200,
        refineIters=0,
    )
    if affine is None or mask.sum() < _FEWEST_PAIRS or not np.isfinite(affine).all():
        return None
    linear = affine[:, :2] / zoom
    most, least = np.linalg.svd(linear, compute_uv=False)
    if most > _MOST_SQUASH * least or not _MOST_RESCALE**-2 < np.linalg.det(linear) < _MOST_RESCALE**2:
        return None
    agreeing = mask.ravel() > 0
    return Warp.fitted(guesses.scene[agreeing], guesses.page[agreeing], printed.size_px)


def pair_up(seen: Blobs, at: complex, printed: Print, warp: Warp) -> Pairing | None:
    """None if the page is plainly another. `warp` need be right only for a few blobs.

    Each round looks for every blob's twin and fits the warp to them. A twin may lie well off its
    expected place, beyond a fold say, but is believed only if those of its neighbours are off alike.
    """
    if len(seen) <= _NEIGHBOURS:
        return None
    around = neighbours(seen, np.arange(len(seen)), _NEIGHBOURS)
    points = np.append(seen.centre, at)
    places, count = warp(points), 0
    for _ in range(_ROUNDS):
        mapped = Blobs(places[:-1], seen.projected(warp.homography).reach, seen.area)
        twin = most_alike(mapped, printed.blobs)
        twins = printed.blobs[twin]
        miss, reach = twins.centre - mapped.centre, abs(mapped.reach)
        on_sheet = printed.off_page_px(mapped.centre) == 0
        alike = on_sheet & (abs(abs(twins.reach) - reach) < _REACH_ERROR_PX + _REACH_ERROR_SHARE * reach)
        drift_px = _DRIFT_PX + _DRIFT_SHARE * abs(mapped.centre[around] - mapped.centre[:, None])
        seconders = (alike[around] & (abs(miss[around] - miss[:, None]) < drift_px)).sum(1)
        believed = alike & (seconders >= _SECONDERS)
        before, count = count, int(np.count_nonzero(np.bincount(twin[believed])))
        if count < _FEWEST_PAIRS:
            return None
        warp = Warp.fitted(seen.centre[believed], twins.centre[believed], printed.size_px)
        places = warp(points)
        if count <= _STILL_GROWING * before or count >= _NEARLY_ALL * on_sheet.sum():
            break
    paired = alike & (abs(twins.centre - places[:-1]) < _PAIRED_PX)
    return Pairing(
        printed,
        warp,
        complex(places[-1]),
        mapped[on_sheet],
        paired[on_sheet],
        paired[around].sum(1)[on_sheet],
    )
