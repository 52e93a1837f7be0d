"""Looks at one frame for each fixation while the eyes may be reading, and at none otherwise."""

import math
from collections.abc import Iterable, Iterator

import numpy as np

from docs_db.library import Library
from wordometer.arrays import Floats
from wordometer.gaze.events import Fixations
from wordometer.reading.detect import Judged
from wordometer.scene.looks import KnownPage, Looks
from wordometer.scene.pages import PageFollower
from wordometer.scene.print import Glimpse, PrintFollower
from wordometer.sources.frames import Frame, Frames

# The page has the last word on what is reading, so frames are fetched on a mere suspicion, and on
# less while a page is in view. Gaze alone misses a stretch's ends, so the watch outlasts both.
_SUSPICION, _SUSPICION_ON_A_PAGE = 0.2, 0.03
_LEAD_S, _LINGER_S = 1.5, 3.0


def find_pages(
    judged: Iterable[Judged], frames: Frames | None, library: Library
) -> Iterator[tuple[Looks, float]]:
    """For each batch of fixations: what was under them, and the time up to which that is all."""
    watcher = frames and _Watcher(frames, library)
    for batch in judged:
        looks = Looks.unseen(batch.fixations, batch.reading)
        if watcher:
            watcher.fill(looks)
        yield looks, batch.until_s


class _Watcher:
    def __init__(self, frames: Frames, library: Library) -> None:
        self._frames, self._pages, self._print = frames, PageFollower(library), PrintFollower()
        self._watch_until_s = -math.inf

    def fill(self, looks: Looks) -> None:
        start_s = looks.fixations.start_s
        suspected_s = np.append(start_s[looks.reading >= _SUSPICION], math.inf)
        soon = suspected_s[np.searchsorted(suspected_s, start_s)] - start_s <= _LEAD_S
        for i in range(len(looks)):
            if soon[i] or start_s[i] <= self._watch_until_s:
                self._look(looks, i)
            if looks.reading[i] >= (_SUSPICION_ON_A_PAGE if looks.page[i] else _SUSPICION):
                self._watch_until_s = start_s[i] + _LINGER_S

    def _look(self, looks: Looks, i: int) -> None:
        fixations = looks.fixations
        deg = fixations.deg[i]
        if frame := self._frames.between(fixations.start_s[i], fixations.end_s[i]):
            deg = _direction_at(frame.time_s, fixations, i)
            x_px, y_px = frame.lens.to_px(deg[None])[0].tolist()
            looks.filmed[i] = True
            looks.page[i], looks.glimpse[i] = self._under(frame, (x_px, y_px))
        looks.page_mm[i], looks.mm_per_deg[i] = self._pages.place(deg)

    def _under(self, frame: Frame, at_px: tuple[float, float]) -> tuple[KnownPage | None, Glimpse | None]:
        """The cheapest question first."""
        if page := self._pages.follow(frame, at_px):
            return page, None
        glimpse = self._print.see(frame, at_px)
        page = self._pages.search(frame, at_px, glimpse)
        return page, None if page else glimpse


def _direction_at(time_s: float, fixations: Fixations, i: int) -> Floats:
    """The eyes turn against the head during a fixation, so take their direction when the frame was."""
    share = np.interp(time_s, (fixations.start_s[i], fixations.end_s[i]), (-0.5, 0.5))
    deg: Floats = fixations.deg[i] + share * (fixations.launch_deg[i] - fixations.landing_deg[i])
    return deg
