"""The grain of print: how far apart its lines are, how they lean, and whether its ink is dark."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import cv2
import numpy as np

from wordometer.arrays import Floats, Image

_SAMPLE_PX = 256
_FINEST_PX, _COARSEST_PX = 7.5, 64.0  # below, words run together; above, the sample holds under four lines
_STEEPEST_DEG = 40
_NEARING = 1.35  # the most that the same print grows or shrinks from one view to the next
_NEARNESSES, _TURNS_DEG = (1, 0.94, 1.06), (0, -4, 4)  # a match forgives half a step
_WORKING_PITCH_PX = 18.0  # larger print is shrunk to this, which still parts its words
_STROKE_PITCHES = 0.7  # wider than any stroke or small letter


@dataclass(frozen=True, slots=True)
class Grain:
    scene_pitch_px: float
    lean_rad: float
    dark_ink: bool

    @property
    def pitch_px(self) -> float:
        """From line to line in a levelled picture."""
        return min(self.scene_pitch_px, _WORKING_PITCH_PX)

    @property
    def zoom(self) -> float:
        return self.pitch_px / self.scene_pitch_px

    def resembles(self, other: "Grain") -> bool:
        nearness = self.scene_pitch_px / other.scene_pitch_px
        return self.dark_ink == other.dark_ink and 1 / _NEARING < nearness < _NEARING

    def variations(self) -> Iterator["Grain"]:
        """As the same print may look once the head or the book has moved."""
        for nearness, turn_deg in product(_NEARNESSES, _TURNS_DEG):
            yield Grain(self.scene_pitch_px * nearness, self.lean_rad + np.radians(turn_deg), self.dark_ink)

    def px(self, pitches: float) -> int:
        """An odd number of levelled pixels, as filters like it."""
        return 2 * int(pitches * self.pitch_px / 2) + 1

    def levelled(self, image: Image, at_px: Floats, size_px: tuple[int, int]) -> Image:
        """The picture around a place, turned so that the lines there are level, with dark ink."""
        turn = cv2.getRotationMatrix2D(at_px.tolist(), np.degrees(self.lean_rad), self.zoom)
        turn[:, 2] += np.array(size_px) // 2 - at_px
        level = cv2.warpAffine(image, turn, size_px)
        return np.asarray(level if self.dark_ink else cv2.bitwise_not(level), np.uint8)

    def in_scene(self, level_px: Floats) -> Floats:
        """A step in a levelled picture, as a step in the frame."""
        cos, sin = np.cos(self.lean_rad), np.sin(self.lean_rad)
        return np.asarray(np.array([[cos, -sin], [sin, cos]]) @ level_px / self.zoom)

    def ink(self, level: Image) -> Floats:
        """How much darker than the paper around it each pixel is. Edges of larger things hold no ink."""
        reach = np.ones((self.px(_STROKE_PITCHES),) * 2, np.uint8)
        return cv2.morphologyEx(level, cv2.MORPH_BLACKHAT, reach).astype(np.float32)


def grain_at(image: Image, at_px: Floats) -> Grain:
    """The strongest stripes around a place that lines of print could make."""
    sample = cv2.getRectSubPix(image, (_SAMPLE_PX, _SAMPLE_PX), at_px.tolist())
    window = cv2.createHanningWindow((_SAMPLE_PX, _SAMPLE_PX), cv2.CV_32F)
    # Upright strokes are what print has and rules, edges and wood grain lack.
    strokes = np.abs(cv2.Sobel(sample, cv2.CV_32F, 1, 0))
    strokes -= cv2.blur(strokes, (int(_COARSEST_PX),) * 2)
    spectrum = cv2.dft(strokes * window, flags=cv2.DFT_COMPLEX_OUTPUT)
    half = _SAMPLE_PX // 2
    power = cv2.GaussianBlur(np.fft.fftshift(cv2.magnitude(*cv2.split(spectrum))) ** 2, (0, 0), 1)
    down, across = np.ogrid[-half:half, -half:half]
    cycles = np.hypot(down, across)
    possible = (cycles >= _SAMPLE_PX / _COARSEST_PX) & (cycles <= _SAMPLE_PX / _FINEST_PX)
    possible &= np.abs(across) < down * np.tan(np.radians(_STEEPEST_DEG))
    y, x = np.unravel_index(np.argmax(power * possible * cycles), power.shape)
    pitch_px = float(_SAMPLE_PX / cycles[y, x])
    # Ink is the rarer shade, so it lies on the far side of the local median.
    departure = sample.astype(np.float32) - cv2.medianBlur(sample, 2 * int(pitch_px) + 1)
    return Grain(pitch_px, float(np.arctan2(half - x, y - half)), bool((departure * window).sum() < 0))
