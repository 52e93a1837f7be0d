"""What the ways of counting on a known page are given, and what they give back."""

from dataclasses import dataclass

from docs_db.page import Page
from wordometer.arrays import Floats
from wordometer.gaze.events import Fixations
from wordometer.tally import Passage


@dataclass(frozen=True, slots=True)
class Visit:
    """The fixations that fell on or beside one page, with gaps in time where the eyes were elsewhere.

    `page_mm` (n, 2) is where the tracker put each, `mm_per_deg` (n,) the scale there, and
    `reading` (n,) the probability of reading from gaze alone.
    """

    page: Page
    fixations: Fixations
    page_mm: Floats
    mm_per_deg: Floats
    reading: Floats


@dataclass(frozen=True, slots=True)
class Bookmark:
    """Where reading left off: when, how far along which line, and the first word not yet counted."""

    page: Page
    time_s: float
    line: int
    along_mm: float
    next_word: int


@dataclass(frozen=True, slots=True)
class Offset:
    """The tracker's error at a moment, right and down, and how far off that belief may be.

    With `bookmark`, a later visit to the same page takes up the count where this one left it.
    """

    time_s: float
    deg: tuple[float, float]
    spread_deg: tuple[float, float]
    bookmark: Bookmark | None = None


@dataclass(frozen=True, slots=True)
class Count:
    """The words of a visit. The caller, who knows the page's id, adds it to the passages.

    `reading` (n,) is the probability of reading with the page taken into account, and `page_mm`
    (n, 2) the fixations less the tracker's error. `offset` is for the next visit to start from.
    """

    passages: tuple[Passage, ...]
    reading: Floats
    page_mm: Floats
    offset: Offset | None = None
