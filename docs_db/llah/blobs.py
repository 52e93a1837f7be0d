"""Word blobs: print, blurred until the letters of a word run together."""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from docs_db.arrays import Bools, Floats, Image, Ints

Points = NDArray[np.complexfloating[Any, Any]]  # x + iy, so that distances and turns are plain arithmetic

# These suit type about 10 px high. Other sizes are scaled to it first.
_LINE_PITCH = np.ones((11, 11), np.uint8)  # anything wider both ways is a shadow, a bar or a picture
_SHARE_OF_DARKEST = 0.5  # lower joins neighbouring words, higher splits them
_FAINTEST_INK = 0.03  # of the paper's brightness; below it lies sensor noise
_SMALLEST_PX2 = 4


@dataclass(frozen=True, slots=True)
class Blobs:
    """Each is (n,). A blob's reach runs from its centre to either of its ends."""

    centre: Points
    reach: Points
    area: Floats

    def __len__(self) -> int:
        return len(self.centre)

    def __getitem__(self, rows: slice | Ints | Bools) -> "Blobs":
        return Blobs(self.centre[rows], self.reach[rows], self.area[rows])

    def moved(self, scale: float, shift: complex) -> "Blobs":
        return Blobs(self.centre * scale + shift, self.reach * scale, self.area * scale**2)


def find_blobs(image: Image, blur_px: float) -> Blobs:
    """The dark blobs of a grey picture, in pixels, whatever the light and however faint the ink."""
    blurred = cv2.GaussianBlur(image, (2 * round(2 * blur_px) + 1,) * 2, blur_px)
    paper = cv2.morphologyEx(blurred, cv2.MORPH_CLOSE, _LINE_PITCH)
    ink = cv2.subtract(paper, blurred)
    darkest = cv2.dilate(ink, _LINE_PITCH)
    threshold = cv2.max(
        cv2.convertScaleAbs(darkest, alpha=_SHARE_OF_DARKEST), cv2.convertScaleAbs(paper, alpha=_FAINTEST_INK)
    )
    outlines, _ = cv2.findContours(
        cv2.compare(ink, threshold, cv2.CMP_GT), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE
    )
    if not outlines:
        return Blobs(np.empty(0, complex), np.empty(0, complex), np.empty(0))
    return _measured(as_points(np.concatenate(outlines)), np.fromiter(map(len, outlines), int))


def _measured(corners: Points, corner_counts: Ints) -> Blobs:
    """The moments of all polygons at once, by Green's theorem. Holes have a negative area."""
    ends = np.cumsum(corner_counts)
    starts = ends - corner_counts
    following = np.roll(corners, -1)
    following[ends - 1] = corners[starts]
    wedge = cross(following, corners) / 2
    area = np.add.reduceat(wedge, starts)
    kept = area >= _SMALLEST_PX2
    sums = corners + following
    centre = np.add.reduceat(wedge * sums, starts)[kept] / (3 * area[kept])
    square = np.add.reduceat(wedge * (sums * sums - corners * following), starts)[kept] / (6 * area[kept])
    return Blobs(centre, np.sqrt(3 * (square - centre * centre)), area[kept])


def cross(first: Points, second: Points) -> Floats:
    """The signed area of the parallelogram that two vectors span."""
    return (first.conj() * second).imag


def as_points(xy: NDArray[Any]) -> Points:
    """(n, 2) to (n,)."""
    return np.ascontiguousarray(xy, float).view(complex).ravel()


def as_xy(points: Points) -> Floats:
    """(n,) to (n, 2)."""
    return np.ascontiguousarray(points, complex).view(float).reshape(-1, 2)


def nearest(blobs: Blobs, others: Blobs) -> tuple[Ints, Floats]:
    """For each blob, the most alike of the others in place and length, and how far apart their ends are."""
    ours, theirs = (
        np.column_stack([as_xy(b.centre), abs(b.reach)]).astype(np.float32) for b in (blobs, others)
    )
    squares = (theirs * theirs).sum(1) - 2 * ours @ theirs.T
    index = squares.argmin(1)
    return index, np.linalg.norm(ours - theirs[index], axis=1)
