"""One frame's view of a column: its lines, and the means to find a later frame's gaze on them."""

from dataclasses import dataclass

import cv2
import numpy as np

from wordometer.arrays import Floats, Image
from wordometer.scene.print.column import Column, column_in
from wordometer.scene.print.grain import Grain, grain_at
from wordometer.scene.print.words import line_heights, words_along

# Sizes are across and down, in pitches.
_VIEW = (96, 26)  # a line of 120 letters fits from either end
_PATCH = (16, 7)  # some 40 words, too many to occur twice
_MATCH_PITCH_PX = 6.0  # shows the gaps between words, and forgives a few degrees of turn


@dataclass(frozen=True, slots=True)
class View:
    """Places in a view are in pitches, right and down in its straightened column.

    `heights` (lines,) and `words`, (words, 2) for each line, are its print. `gaze` is where the eyes
    were, and `middle` the middle of the lines nearest it, which lay at `middle_scene_px` in the frame.
    `pattern` is the ink that later frames are matched to.
    """

    grain: Grain
    column: Column
    heights: Floats
    words: tuple[Floats, ...]
    gaze: Floats
    middle: Floats
    middle_scene_px: Floats
    pattern: Floats
    pattern_left_px: int

    def find(self, image: Image, at_px: Floats, grain: Grain) -> tuple[Floats, float]:
        """The likeliest place of a point in another frame that has this grain, and the likeness, up to 1."""
        patch = _pattern(grain.ink(grain.levelled(image, at_px, _size_px(grain, _PATCH))), grain)
        _, likeness, _, corner = cv2.minMaxLoc(cv2.matchTemplate(self.pattern, patch, cv2.TM_CCORR_NORMED))
        level_px = (np.array(corner) / _MATCH_PITCH_PX + np.array(_PATCH) / 2) * self.grain.pitch_px
        level_px[0] += self.pattern_left_px
        return self.column.straightened(level_px) / self.grain.pitch_px, likeness

    def sides(self, height: float) -> tuple[float, float]:
        """The column's left and right edges near a height."""
        ends = np.concatenate([self.words[line] for line in np.argsort(np.abs(self.heights - height))[:10]])
        return ends.min(), ends.max()


def view_at(image: Image, at_px: Floats) -> View | None:
    """None unless lines of words lie there."""
    grain = grain_at(image, at_px)
    size_px = _size_px(grain, _VIEW)
    ink = grain.ink(grain.levelled(image, at_px, size_px))
    column = column_in(ink, grain)
    if column is None:
        return None
    heights_px = line_heights(column.ink, grain.pitch_px)
    words_px = words_along(column.ink, heights_px, grain.pitch_px)
    if words_px is None:
        return None
    heights = heights_px[[len(ends) > 0 for ends in words_px]] / grain.pitch_px
    words = tuple(ends / grain.pitch_px for ends in words_px if len(ends))
    gaze_px = np.array(size_px) // 2
    gaze = column.straightened(gaze_px) / grain.pitch_px
    middle = np.array([column.ink.shape[1] / 2 / grain.pitch_px, np.clip(gaze[1], heights[0], heights[-1])])
    middle_scene_px = at_px + grain.in_scene(column.levelled(middle * grain.pitch_px) - gaze_px)
    beside_px = grain.px(0.75 * _PATCH[0])
    left_px = max(column.left_px - beside_px, 0)
    pattern = _pattern(ink[:, left_px : column.left_px + column.ink.shape[1] + beside_px], grain)
    return View(grain, column, heights, words, gaze, middle, middle_scene_px, pattern, left_px)


def _size_px(grain: Grain, pitches: tuple[int, int]) -> tuple[int, int]:
    return grain.px(pitches[0]), grain.px(pitches[1])


def _pattern(ink: Floats, grain: Grain) -> Floats:
    """Where ink starts and stops along the lines. The lines themselves would match one line off too."""
    zoom = _MATCH_PITCH_PX / grain.pitch_px
    small = cv2.resize(cv2.GaussianBlur(ink, (0, 0), 0.17 * grain.pitch_px), None, fx=zoom, fy=zoom)
    return np.asarray(cv2.Sobel(small, cv2.CV_32F, 1, 0, ksize=1))
