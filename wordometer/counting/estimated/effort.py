"""How far the eyes got through a text that was not seen, measured five ways."""

from dataclasses import dataclass

import numpy as np

from wordometer.arrays import Bools, Floats, Ints
from wordometer.counting.sweeps import return_sweeps, ways_back
from wordometer.gaze.events import Fixations
from wordometer.gaze.saccades import SMALLEST_DEG, saccades_into

# The first three tell of the reader, the last two of the print.
MEASURES = ("steps", "regressions", "seconds", "degrees", "lines")
PACE = slice(3)

_LONGEST_STEP_S = 1.5  # any longer on one place is thought, not reading
_LONGEST_STEP, _LONGEST_STEP_SHARE = 2.5, 0.25  # of a typical step, or of a line: more is a jump
_SHORTEST_SWEEP = 1.5  # typical steps; in a bout of a line or two, a regression must not pass for the width
_UNDERSHOOTS = 3  # corrections that may follow a return sweep
_SURE_SWEEP, _AT_THE_MARGIN = 0.7, 0.15  # of a line; hardly any regression is longer than the first


@dataclass(frozen=True, slots=True)
class Effort:
    """A bout of reading. `total` has its MEASURES, in which lines are shares of a full one.

    `starts` holds the first fixation of each line, and `ground_deg` how far the eyes advanced on it.
    """

    total: Floats
    starts: Ints
    ground_deg: Floats


def effort_of(fixations: Fixations) -> Effort | None:
    """For reading in either direction. None without a return sweep, which gives the width of a line."""
    way = direction(fixations.deg[:, 0])
    along, saccades = way * fixations.deg[:, 0], way * saccades_into(fixations)[:, 0]
    if not len(steps := saccades[saccades > SMALLEST_DEG]):
        return None
    step_deg = float(np.median(steps))
    width_deg = _line_width(along, step_deg)
    if not len(sweeps := _line_starts(along, width_deg)):
        return None
    longest_deg = max(_LONGEST_STEP * step_deg, _LONGEST_STEP_SHARE * width_deg)
    ground_deg = np.array([_new_ground(line).clip(max=longest_deg).sum() for line in np.split(along, sweeps)])
    if (degrees := ground_deg.sum()) < SMALLEST_DEG:
        return None
    seconds = np.diff(fixations.start_s, append=fixations.end_s[-1]).clip(max=_LONGEST_STEP_S).sum()
    regressions = max(np.count_nonzero(saccades < -SMALLEST_DEG), 1)
    total = np.array([len(steps), regressions, seconds, degrees, degrees / width_deg])
    return Effort(total, np.r_[0, sweeps], ground_deg)


def direction(across: Floats) -> int:
    """1 if most saccades between these places go right, as in reading English, else -1."""
    return 1 if np.sign(np.diff(across)).sum() >= 0 else -1


def _line_width(along: Floats, step_deg: float) -> float:
    """The typical one among the long ways back. The longest may be a look away, so it counts as the next."""
    runs = ways_back(along)
    back = along[runs[:, 0]] - along[runs[:, 1]]
    back = back[back > _SHORTEST_SWEEP * step_deg]
    if not len(back):
        return np.inf
    back = back.clip(max=np.sort(back)[-2:][0])
    return float(np.quantile(back, 0.5, weights=back**2, method="inverted_cdf"))


def _line_starts(along: Floats, width_deg: float) -> Ints:
    """A short way back starts a line only if it reaches the margin, which the long ones show."""
    sweeps = return_sweeps(along, width_deg)
    runs = ways_back(along)
    launch, landing = along[runs[np.searchsorted(runs[:, 1], sweeps)].T]
    long = launch - landing > _SURE_SWEEP * width_deg
    if not long.any():
        return sweeps
    at_margin: Bools = landing - np.interp(sweeps, sweeps[long], landing[long]) < _AT_THE_MARGIN * width_deg
    return sweeps[at_margin]


def _new_ground(along: Floats) -> Floats:
    """What each fixation on a line adds to the furthest place reached, so that regressions add nothing."""
    return np.diff(np.maximum.accumulate(along[along[: _UNDERSHOOTS + 1].argmin() :]))
