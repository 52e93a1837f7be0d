"""The map from a picture to a page: a homography, and a smooth bend for what is not flat."""

from dataclasses import dataclass

import cv2
import numpy as np

from docs_db.arrays import Floats
from docs_db.llah.blobs import Points, as_points, as_xy

_PAIRS_FOR_PERSPECTIVE = 25  # fewer lie too close together to show it
_NOISE_PX = 0.8  # of a blob's centre

# The bend is a sum of Chebyshev polynomials over the page, which are finest at its edges, where a book curls most.
# How large the terms of each degree may be, in pixels of the page:
_BEND_PX = np.array([30, 30, 10, 4, 2, 1, 0.6, 0.4])
_ORDERS = np.arange(len(_BEND_PX))
_ACROSS, _DOWN = np.nonzero(_ORDERS[:, None] + _ORDERS < len(_BEND_PX))
_STIFFNESS = np.diag((_NOISE_PX / _BEND_PX[_ACROSS + _DOWN]) ** 2)


@dataclass(frozen=True, slots=True)
class Warp:
    """A Bayesian linear fit, so it also knows how far from its pairs it can be trusted."""

    homography: Floats
    size_px: complex
    bend: Floats
    covariance: Floats

    @classmethod
    def fitted(cls, scene: Points, page: Points, size_px: complex) -> "Warp":
        homography = _flat_fit(as_xy(scene), as_xy(page))
        flat = _projected(homography, scene)
        terms = _terms(flat, size_px)
        covariance = np.linalg.inv(terms.T @ terms + _STIFFNESS)
        return cls(homography, size_px, covariance @ (terms.T @ as_xy(page - flat)), covariance)

    def __call__(self, scene: Points) -> Points:
        return self.with_doubt(scene)[0]

    def flat(self, scene: Points) -> Points:
        return _projected(self.homography, scene)

    def with_doubt(self, scene: Points) -> tuple[Points, Floats]:
        """Places on the page, and the standard error of each."""
        flat = self.flat(scene)
        terms = _terms(flat, self.size_px)
        variance = np.einsum("ij,ij->i", terms @ self.covariance, terms)
        return flat + as_points(terms @ self.bend), _NOISE_PX * np.sqrt(abs(variance))


def _flat_fit(scene: Floats, page: Floats) -> Floats:
    if len(scene) >= _PAIRS_FOR_PERSPECTIVE:
        homography, _ = cv2.findHomography(scene, page)
        if homography is not None:
            return np.asarray(homography, float)
    affine = np.linalg.lstsq(np.column_stack([scene, np.ones(len(scene))]), page)[0]
    return np.vstack([affine.T, [0, 0, 1]])


def _projected(homography: Floats, points: Points) -> Points:
    if not len(points):
        return points
    return as_points(cv2.perspectiveTransform(as_xy(points)[None], homography))


def _terms(page: Points, size_px: complex) -> Floats:
    """(n, terms). Beyond the edge of the page they stay as they are at the edge."""
    inside = (as_xy(page) * (2 / size_px.real, 2 / size_px.imag) - 1).clip(-1, 1)
    across, down = np.cos(
        np.arccos(inside.T.astype(np.float32))[:, None] * _ORDERS[:, None].astype(np.float32)
    )
    return np.asarray((across[_ACROSS] * down[_DOWN]).T, float)
