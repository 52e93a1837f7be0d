"""What the estimate is given, and what it gives back."""

from collections.abc import Sequence
from dataclasses import dataclass

from wordometer.arrays import Bools, Floats
from wordometer.gaze.events import Fixations
from wordometer.scene.print import Glimpse
from wordometer.tally import Passage


@dataclass(frozen=True, slots=True)
class Stay:
    """Up to a few minutes of fixations that fell on no registered page.

    `reading` (n,) is the probability of reading from gaze alone, and `filmed` (n,) says which
    fixations had a frame looked at. Each has a glimpse, None if unfilmed or clearly on no print.
    """

    fixations: Fixations
    reading: Floats
    filmed: Bools
    glimpses: Sequence[Glimpse | None]


@dataclass(frozen=True, slots=True)
class Estimate:
    """The words of a stay, and (n,) the probability of reading with the frames taken into account."""

    passages: tuple[Passage, ...]
    reading: Floats
