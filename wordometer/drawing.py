"""Draws what was read over the picture of its page."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import groupby

import cv2
import numpy as np

from docs_db.arrays import Floats, Image, Ints
from docs_db.page import Line, Page

PX_PER_MM = 6  # 150 dots an inch
LONGEST_SIDE_PX = 3000
# Blue, green, red. The shades differ in lightness as well as hue, for eyes that see few colours.
READ = (140, 236, 255)
REREAD = (70, 165, 245)
SCANPATH = (190, 90, 20)
SCANPATH_OPACITY = 0.55
FIXATION_MM = 0.7
LOOK_AWAY_S = 2  # fixations further apart in time are not joined
SHADE_EM = 0.52  # to either side of the line's middle

Points = Sequence[tuple[float, float, float]]


def scale_for(page: Page) -> float:
    """Pixels to the millimetre."""
    return min(PX_PER_MM, LONGEST_SIDE_PX / max(page.width_mm, page.height_mm))


def shaded(picture: Image, page: Page, read: Collection[int], reread: Collection[int]) -> Image:
    """A grey picture of the page, in colour, as if those of its words had been highlighted."""
    marker = np.full((*picture.shape, 3), 255, np.uint8)
    for words, colour in ((read, READ), (reread, REREAD)):
        for corners_mm in _strokes(page, words):
            cv2.fillConvexPoly(marker, _px(corners_mm, picture, page), colour, cv2.LINE_AA)
    return (marker * (picture[..., None] / 255)).round().astype(np.uint8)


def with_scanpaths(picture: Image, page: Page, scanpaths: Iterable[Points]) -> Image:
    """Fixations (time_s, x_mm, y_mm) as dots, and the saccades between them as lines."""
    drawn = picture.copy()
    radius_px = round(FIXATION_MM * picture.shape[1] / page.width_mm)
    for points in filter(None, scanpaths):
        fixations = np.array(points)
        places = _px(fixations[:, 1:], picture, page)
        looks = np.split(places, np.flatnonzero(np.diff(fixations[:, 0]) > LOOK_AWAY_S) + 1)
        cv2.polylines(drawn, looks, False, SCANPATH, 1, cv2.LINE_AA)
        for place in places.tolist():
            cv2.circle(drawn, place, radius_px, SCANPATH, cv2.FILLED, cv2.LINE_AA)
    return np.asarray(cv2.addWeighted(drawn, SCANPATH_OPACITY, picture, 1 - SCANPATH_OPACITY, 0), np.uint8)


def _strokes(page: Page, words: Collection[int]) -> Iterator[Floats]:
    """The corners (4, 2) of each unbroken run of the words in a line, and of the ends of broken words."""
    first = 0
    for line in page.lines:
        spans = [(word.from_mm, word.to_mm, first + at in words) for at, word in enumerate(line.words)]
        if not spans or spans[0][0] > line.height_mm:  # what comes before belongs to the last word
            spans.insert(0, (0, spans[0][0] if spans else _length(line), first - 1 in words))
        for marked, run in groupby(spans, key=lambda span: span[2]):
            if marked:
                starts, ends, _ = zip(*run, strict=True)
                yield _corners(line, min(starts), max(ends))
        first += len(line.words)


def _length(line: Line) -> float:
    return float(np.hypot(*np.subtract(line.end_mm, line.start_mm)))


def _corners(line: Line, from_mm: float, to_mm: float) -> Floats:
    along = np.subtract(line.end_mm, line.start_mm) / (_length(line) or 1)
    across = np.array([-along[1], along[0]]) * SHADE_EM * line.height_mm
    near, far = line.start_mm + np.outer([from_mm, to_mm], along)
    return np.array([near - across, far - across, far + across, near + across])


def _px(points_mm: Floats, picture: Image, page: Page) -> Ints:
    return np.asarray(np.rint(points_mm * picture.shape[1] / page.width_mm), np.int32)
