"""What can be said of a visit's fixations before any is given a line."""

from dataclasses import dataclass, replace

import numpy as np

from wordometer.arrays import Floats
from wordometer.counting.aligned.habits import Habits, Noise
from wordometer.counting.layout import Layout
from wordometer.counting.visit import Visit

# Until a reader has shown otherwise, a step is about seven letters, each half as wide as a line is high.
STEP_HEIGHTS = 3.5
USUAL_RISE_DEG = 0.12  # the median rise or fall of a forward saccade in carr2022 and fdbeye
PRIOR_SACCADES = 3
MIN_STEP_DEG = 0.5

INTERRUPTION_S = 0.8  # longer than any blink
ANYWHERE_PER_DEG2 = 1 / 1000  # a page and its margins are about 25 by 40 degrees
STARE_S, STARE_ODDS = 1.0, 10  # hardly a fixation in reading lasts this long

# The detector judges seconds at a time, so its verdicts on neighbouring fixations are nearly one.
DETECTOR_WEIGHT, DETECTOR_DOUBT = 0.3, 0.05


@dataclass(frozen=True, slots=True)
class Trace:
    """A visit, its reader's step and its tracker's noise, with arrays (n,) about each saccade.

    `gap_s` is the time without a fixation and `elapsed_s` that since the last one ended.
    `looking` is the density of the saccade for someone not reading, weighed by the detector.
    """

    visit: Visit
    layout: Layout
    habits: Habits
    step_mm: float
    full_line_mm: float
    noise: Noise
    gap_s: Floats
    elapsed_s: Floats
    moved_deg: Floats
    looking: Floats

    @classmethod
    def of(cls, visit: Visit, habits: Habits, since_s: float) -> "Trace":
        """`since_s` is the end of the last fixation on this page before the visit."""
        layout, fixations = Layout.of(visit.page), visit.fixations
        saccade_mm = np.diff(visit.page_mm, axis=0, prepend=visit.page_mm[:1]) @ layout.axes.T
        saccade_deg = saccade_mm / visit.mm_per_deg[:, None]
        forward = (saccade_deg[:, 0] > MIN_STEP_DEG) & (np.abs(saccade_deg[:, 1]) < 0.5 * saccade_deg[:, 0])
        usual_step_mm = max(STEP_HEIGHTS * np.median(layout.height_mm), MIN_STEP_DEG * visit.mm_per_deg[0])
        step_mm = _typical(saccade_mm[forward, 0], usual_step_mm)
        roughness = max(1, _typical(np.abs(saccade_deg[forward, 1]), USUAL_RISE_DEG) / USUAL_RISE_DEG)
        noise = replace(
            habits.noise,
            scatter_deg=habits.noise.scatter_deg * roughness,
            wobble_deg=habits.noise.wobble_deg * roughness,
        )
        gap_s = np.maximum(fixations.start_s - np.r_[since_s, fixations.end_s[:-1]], 0)
        elapsed_s = np.diff(fixations.end_s, prepend=fixations.start_s[0])
        looking = _looking(saccade_deg, gap_s, habits) * _odds_against_reading(visit)
        moved_deg = np.hypot(*saccade_deg.T)
        return cls(
            visit, layout, habits, step_mm, layout.full_line_mm, noise, gap_s, elapsed_s, moved_deg, looking
        )


def _typical(values: Floats, usual: float) -> float:
    return float(np.median(np.r_[values, [usual] * PRIOR_SACCADES]))


def _looking(saccade_deg: Floats, gap_s: Floats, habits: Habits) -> Floats:
    along, across = habits.looking_along, habits.looking_across
    density = (along.parts(saccade_deg[:, 0]) * across.parts(saccade_deg[:, 1])) @ along.weight
    density[0] = ANYWHERE_PER_DEG2
    return np.where(gap_s > INTERRUPTION_S, ANYWHERE_PER_DEG2, 0.8 * density + 0.2 * ANYWHERE_PER_DEG2)


def _odds_against_reading(visit: Visit) -> Floats:
    odds = ((1 - visit.reading + DETECTOR_DOUBT) / (visit.reading + DETECTOR_DOUBT)) ** DETECTOR_WEIGHT
    return np.where(visit.fixations.end_s - visit.fixations.start_s > STARE_S, STARE_ODDS * odds, odds)
