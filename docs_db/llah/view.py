"""Ways to look at a picture, since the size of its print is unknown."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from docs_db.arrays import Image
from docs_db.llah.blobs import Blobs, find_blobs

_BLUR_PX = 1.6
_LONGEST_SIDE_PX = 1600  # of a scene camera; a larger picture shows no more, only larger
_ZOOMS = (1.0, 0.7, 1.4, 0.5, 0.35)


@dataclass(frozen=True, slots=True)
class View:
    zoom: float
    light_on_dark: bool = False

    def blobs(self, image: Image, at: complex, reach_px: int) -> Blobs:
        """The blobs in a square around a point, nearest first. `reach_px` is half its side, after the zoom."""
        reach = reach_px / self.zoom
        left, top = max(0, round(at.real - reach)), max(0, round(at.imag - reach))
        crop = image[top : max(0, round(at.imag + reach)), left : max(0, round(at.real + reach))]
        if min(crop.shape) * self.zoom < 1:
            return find_blobs(np.zeros((1, 1), np.uint8), _BLUR_PX)
        if self.zoom != 1:
            how = cv2.INTER_AREA if self.zoom <= 0.5 else cv2.INTER_LINEAR
            crop = cv2.resize(crop, None, fx=self.zoom, fy=self.zoom, interpolation=how)
        blobs = find_blobs(~crop if self.light_on_dark else crop, _BLUR_PX)
        blobs = blobs.moved(1 / self.zoom, complex(left, top) + (0.5 + 0.5j) * (1 / self.zoom - 1))
        return blobs[np.argsort(abs(blobs.centre - at))]


def views(image: Image, at: complex) -> Iterator[View]:
    """The likeliest first."""
    usual = min(1, _LONGEST_SIDE_PX / max(image.shape))
    for zoom in _ZOOMS:
        yield View(usual * zoom)
