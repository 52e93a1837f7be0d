"""Gaze samples and fixations.

Time is in seconds from a recording's first sample. Directions are in degrees from straight
ahead of the head, x to the right and y down.
"""

from dataclasses import dataclass

from wordometer.arrays import Bools, Columns, Floats


@dataclass(frozen=True, slots=True)
class Gaze(Columns):
    """Samples in strictly rising time. `deg` is (n, 2), and NaN in a blink or where tracking was lost."""

    time_s: Floats
    deg: Floats


@dataclass(frozen=True, slots=True)
class Fixations(Columns):
    """Fixations in order; a saccade or a blink lies between each and the next.

    The eyes turn in the head to hold a word while the head moves, so a fixation has a mean
    direction (`deg`) and the ones where it began and ended. Each is (n, 2).
    """

    start_s: Floats
    end_s: Floats
    deg: Floats
    landing_deg: Floats
    launch_deg: Floats
    after_blink: Bools
