"""What the pipeline finds and the log keeps. Times are seconds from the first gaze sample."""

from dataclasses import dataclass

from docs_db.page import Document, PageId


@dataclass(frozen=True, slots=True)
class Passage:
    """Words read in one go: about a line where they are known, at most a minute or so where estimated.

    With `first_word` they are that word of the page and those after it. Without, `words` is an
    estimate, already net of the rereading that its method could see. `page` is None for
    unregistered text. `model` names the trained numbers that `method` used.
    """

    start_s: float
    end_s: float
    words: int
    method: str
    model: str
    page: PageId | None = None
    first_word: int | None = None


@dataclass(frozen=True, slots=True)
class Scanpath:
    """Fixations on a page as (time_s, x_mm, y_mm), with the tracker's error taken out where it is known."""

    page: PageId
    points: tuple[tuple[float, float, float], ...]


@dataclass(frozen=True, slots=True)
class Tally:
    """The reading in a span of gaze that ends at `until_s`.

    `reading` holds (start_s, end_s) stretches, `documents` those that the passages lie in, and
    `video_s` how much of the reading had frames to look at.
    """

    until_s: float = 0.0
    reading: tuple[tuple[float, float], ...] = ()
    passages: tuple[Passage, ...] = ()
    scanpaths: tuple[Scanpath, ...] = ()
    documents: frozenset[Document] = frozenset()
    video_s: float = 0.0


@dataclass(frozen=True, slots=True)
class Progress:
    """One step of the pipeline.

    `settled` is new since the last step and final. `provisional` is the reading after it, which
    the next step's two tallies replace. `page` is the registered page under the gaze.
    """

    settled: Tally
    provisional: Tally
    page: PageId | None
