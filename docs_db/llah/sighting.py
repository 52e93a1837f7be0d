"""A page seen in a picture."""

from dataclasses import dataclass

from docs_db.arrays import Floats
from docs_db.llah.features import Print
from docs_db.llah.points import as_points, as_xy
from docs_db.llah.view import View
from docs_db.llah.warp import Warp
from docs_db.page import PageId


@dataclass(frozen=True, slots=True, eq=False)
class Sighting:
    """Which page it is and how it lies. The other fields are what following it needs."""

    page: PageId
    printed: Print
    warp: Warp
    view: View

    def to_page_mm(self, scene_px: Floats) -> Floats:
        """(n, 2) to (n, 2). Most exact near the point that was asked about."""
        return as_xy(self.warp(as_points(scene_px)) / self.printed.px_per_mm)
