"""Fixations with what lay under them."""

from dataclasses import dataclass, field

import numpy as np

from docs_db.page import Document, Page, PageId
from wordometer.arrays import Bools, Columns, Floats, Objects
from wordometer.gaze.events import Fixations


@dataclass(frozen=True, slots=True)
class KnownPage:
    """A registered page, with all that counting needs even if its book is unregistered meanwhile."""

    id: PageId
    document: Document = field(compare=False)
    layout: Page = field(compare=False)


@dataclass(frozen=True, slots=True)
class Looks(Columns):
    """`reading` is the probability from gaze alone, and `filmed` says that a frame was looked at.

    `page` holds the KnownPage seen in that frame, else None; `glimpse` likewise any other print.
    `page_mm` (n, 2) and `mm_per_deg` place the fixation on the page last seen, or are NaN.
    """

    fixations: Fixations
    reading: Floats
    filmed: Bools
    page: Objects
    glimpse: Objects
    page_mm: Floats
    mm_per_deg: Floats

    @classmethod
    def unseen(cls, fixations: Fixations, reading: Floats) -> "Looks":
        n = len(fixations)
        nothing, nowhere = np.full(n, None), np.full((n, 2), np.nan)
        return cls(
            fixations, reading, np.zeros(n, bool), nothing, nothing.copy(), nowhere, np.full(n, np.nan)
        )
