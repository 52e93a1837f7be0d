"""A scene camera's lens: between pixels and directions."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from wordometer.arrays import Floats


@dataclass(frozen=True, slots=True)
class Lens:
    """OpenCV's camera model. A direction is the angles of a ray's two slopes, right and down."""

    size_px: tuple[int, int]
    focal_px: tuple[float, float]
    centre_px: tuple[float, float]
    distortion: tuple[float, ...] = (0.0, 0.0, 0.0, 0.0)

    @classmethod
    def with_view(cls, size_px: tuple[int, int], across_deg: float) -> "Lens":
        """A lens without distortion, from its horizontal field of view."""
        focal_px = size_px[0] / 2 / float(np.tan(np.radians(across_deg / 2)))
        return cls(size_px, (focal_px, focal_px), (size_px[0] / 2, size_px[1] / 2))

    @property
    def px_per_deg(self) -> float:
        """At the centre of the picture."""
        return float(np.radians(self.focal_px[0]))

    def resized(self, size_px: tuple[int, int]) -> "Lens":
        """The same lens, for a video that was scaled afterwards."""
        x, y = size_px[0] / self.size_px[0], size_px[1] / self.size_px[1]
        focal_px = self.focal_px[0] * x, self.focal_px[1] * y
        centre_px = self.centre_px[0] * x, self.centre_px[1] * y
        return replace(self, size_px=size_px, focal_px=focal_px, centre_px=centre_px)

    def to_deg(self, scene_px: Floats) -> Floats:
        """(n, 2) to (n, 2). NaN stays NaN."""
        if not len(scene_px):
            return np.empty((0, 2))
        slopes = cv2.undistortPoints(np.asarray(scene_px, float).reshape(-1, 1, 2), *self._calibration())
        return np.degrees(np.arctan(slopes.reshape(-1, 2)))

    def to_px(self, deg: Floats) -> Floats:
        """(n, 2) to (n, 2), for n above 0."""
        rays = np.c_[np.tan(np.radians(deg)), np.ones(len(deg))]
        scene_px = cv2.projectPoints(rays, np.zeros(3), np.zeros(3), *self._calibration())[0]
        return np.asarray(scene_px, float).reshape(-1, 2)

    def _calibration(self) -> tuple[Floats, Floats]:
        (fx, fy), (cx, cy) = self.focal_px, self.centre_px
        return np.array([[fx, 0, cx], [0, fy, cy], [0, 0, 1.0]]), np.array(self.distortion, float)
