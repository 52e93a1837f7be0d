"""Follows the print under the gaze from frame to frame."""

from dataclasses import dataclass

import cv2

from wordometer.sources.frames import Frame

REACH_DEG = 4.0  # the tracker's error, and a few lines more
PLAIN_CONTRAST = 4.0  # grey levels: a camera's noise stays under this


@dataclass(frozen=True, slots=True)
class Glimpse:
    """What one frame shows under the gaze, when that may be print."""


class PrintFollower:
    def see(self, frame: Frame, at_px: tuple[float, float]) -> Glimpse | None:
        """None where there is clearly no print under the gaze."""
        side_px = round(2 * REACH_DEG * frame.lens.px_per_deg)
        around = cv2.getRectSubPix(frame.image, (side_px, side_px), at_px)
        return Glimpse() if around.std() > PLAIN_CONTRAST else None
