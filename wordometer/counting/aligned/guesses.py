"""The reader's hidden state.

A reader has a home line, the one being read. The eyes are on it (HOME), or glance at another line
(ASIDE), or leave the text for one fixation (STRAY), or are not reading at all (AWAY).
"""

from dataclasses import dataclass

from wordometer.arrays import Bools, Columns, Floats, Ints
from wordometer.counting.aligned.error import Errors

HOME, ASIDE, STRAY, AWAY = range(4)
NO_LINE = -1


@dataclass(frozen=True, slots=True)
class Guesses(Columns):
    """Guesses (k,) at the state after a fixation, each with its own belief about the tracker's error.

    `line` is the one under the eyes. `place` is the last fixation on the home line and `reach` the
    furthest, in steps from its start, with the error still in them. A reader is `sweeping` from
    entering a line until the first saccade forward on it.
    """

    weight: Floats
    mode: Ints
    home: Ints
    line: Ints
    place: Floats
    reach: Floats
    sweeping: Bools
    errors: Errors
