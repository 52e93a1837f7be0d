"""Whether a place where no lines of words were made out could hold print all the same."""

import cv2
import numpy as np

from wordometer.arrays import Floats, Image
from wordometer.sources.frames import Frame

_COARSEST_PX_PER_DEG = 11.0  # below, small print is an even grey
_DARKEST, _BRIGHTEST = 40, 250  # grey levels between which a camera shows ink
_AROUND_DEG, _NEAR_DEG = (20, 20), (9, 5)
_PLAIN_SLOPE = 1.0  # grey levels a pixel, which noise and shading stay under
_SHARP = 1.75  # how much steeper the steepest edges are under slight blur than under heavy
_HARRIS_K = 0.06
_STROKE = 3e-8  # print with a third of the usual contrast is above this, and a camera's noise below
_LETTER_GAP_PX, _WORD_PX = 5, 31


def hides_print(frame: Frame, at_px: Floats) -> bool:
    """Whether the frame is too coarse, dark, bright or blurred to show print, or the gaze is outside it."""
    if frame.lens.px_per_deg < _COARSEST_PX_PER_DEG or not np.all(
        (0 <= at_px) & (at_px < frame.lens.size_px)
    ):
        return True
    around = _crop(frame, at_px, _AROUND_DEG)
    if around.max() < _DARKEST or np.median(around[::8, ::8]) > _BRIGHTEST:
        return True
    fine = cv2.GaussianBlur(around.astype(np.float32), (0, 0), 1)
    slight, heavy = _steepest(fine), _steepest(cv2.GaussianBlur(fine, (0, 0), 3))
    return heavy > _PLAIN_SLOPE and slight < _SHARP * heavy


def has_lettering(frame: Frame, at_px: Floats) -> bool:
    """Whether small strokes run on for the length of a word. Lone marks, such as keys', do not."""
    near = _crop(frame, at_px, _NEAR_DEG)
    # Harris's measure is positive only where brightness changes both ways, unlike a jagged edge's.
    strokes = (cv2.cornerHarris(near, 5, 3, _HARRIS_K) > _STROKE).astype(np.uint8)
    joined = cv2.morphologyEx(strokes, cv2.MORPH_CLOSE, np.ones((1, _LETTER_GAP_PX), np.uint8))
    return bool(cv2.erode(joined, np.ones((1, _WORD_PX), np.uint8), borderValue=0).any())


def _crop(frame: Frame, at_px: Floats, size_deg: tuple[int, int]) -> Image:
    size_px = [round(deg * frame.lens.px_per_deg) for deg in size_deg]
    return np.asarray(cv2.getRectSubPix(frame.image, size_px, at_px.round().tolist()), np.uint8)


def _steepest(picture: Floats) -> float:
    slopes = cv2.magnitude(*(cv2.Sobel(picture, cv2.CV_32F, x, 1 - x, scale=1 / 8) for x in (0, 1)))
    return float(np.percentile(slopes[::2, ::2], 99.8))
