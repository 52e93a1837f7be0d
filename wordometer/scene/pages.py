"""Keeps track of the registered page under the gaze from frame to frame."""

import math

import numpy as np

from docs_db.library import Library
from docs_db.llah.sighting import Sighting
from wordometer.arrays import Floats
from wordometer.scene.looks import KnownPage
from wordometer.sources.frames import Frame
from wordometer.sources.lens import Lens

# A search that fails costs ten times a follow. So the wait between searches grows with the time
# since a page was seen: at once after blur or a page turn, seldom on unregistered text.
_WAIT_SHARE, _LONGEST_WAIT_S = 0.25, 3.0
_FOLLOW_WITHIN_S = 2.0  # after longer, the head may be anywhere


class PageFollower:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._last: tuple[Sighting, KnownPage, Lens] | None = None
        self._seen_s = self._tried_s = self._missing_since_s = self._next_search_s = -math.inf

    def see(self, frame: Frame, at_px: tuple[float, float]) -> KnownPage | None:
        """The page under the gaze, if it is a registered one."""
        if frame.time_s - self._tried_s > _FOLLOW_WITHIN_S:  # reading starts afresh
            self._missing_since_s = self._next_search_s = frame.time_s
        self._tried_s = frame.time_s
        sighting = self._follow(frame, at_px) or self._search(frame, at_px)
        if sighting is None or (page := self._known(sighting)) is None:
            return None
        self._last = sighting, page, frame.lens
        self._seen_s = self._missing_since_s = self._next_search_s = frame.time_s
        return page

    def place(self, deg: Floats) -> tuple[Floats, float]:
        """Where a direction falls on the page as last seen, and the millimetres to a degree there."""
        if self._last is None:
            return np.full(2, np.nan), math.nan
        sighting, _, lens = self._last
        here, right, below = sighting.to_page_mm(lens.to_px(deg + np.array([(0, 0), (1, 0), (0, 1)])))
        return here, math.sqrt(math.dist(here, right) * math.dist(here, below))

    def _follow(self, frame: Frame, at_px: tuple[float, float]) -> Sighting | None:
        if self._last is None or frame.time_s - self._seen_s > _FOLLOW_WITHIN_S:
            return None
        return self._library.follow(frame.image, at_px, self._last[0])

    def _search(self, frame: Frame, at_px: tuple[float, float]) -> Sighting | None:
        if frame.time_s < self._next_search_s:
            return None
        wait_s = min(_WAIT_SHARE * (frame.time_s - self._missing_since_s), _LONGEST_WAIT_S)
        self._next_search_s = frame.time_s + wait_s
        return self._library.locate(frame.image, at_px, near=self._last[0].page if self._last else None)

    def _known(self, sighting: Sighting) -> KnownPage | None:
        if self._last and self._last[1].id == sighting.page:
            return self._last[1]
        document = self._library.document(sighting.page.digest)
        return document and KnownPage(sighting.page, document, self._library.page(sighting.page))
