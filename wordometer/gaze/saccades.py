"""Saccades: steps in the gaze that stand out from its drift and from the tracker's noise.

A speed threshold fails in glasses. The eyes turn smoothly to hold a word while the head moves,
and one tracker's noise is faster than another's saccades. So the gaze just after each sample is
compared with the gaze just before, and the threshold follows the noise, on each axis as in
Engbert and Kliegl 2003.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from wordometer.arrays import Floats, Ints
from wordometer.gaze.events import Fixations, Gaze

STEP_S = 0.055  # Averaged on each side of a step: as long as the shortest fixations allow.
DRIFT_TAPS = 8  # Half steps each way, a quarter of a second: the head turns no more abruptly.
NOISE_EVERY_S = 0.25
NOISE_OVER_S = 4.0  # Enough fixations for a steady figure, yet it follows a change of light or posture.
NOISE_TAPS = 96
NOISE_MULTIPLE = 4.5  # Where missed and false saccades are fewest together, on simulated ETG reading.
RAW_NOISE_MULTIPLE = 2.2  # Removing spikes repeats samples, which at 60 Hz and under hides white noise.
SMALLEST_DEG = 0.3  # About one letter. Smaller steps are tremor and microsaccades.


def step_samples(time_s: Floats) -> int:
    """How many samples make STEP_S."""
    return max(2, round(STEP_S / float(np.median(np.diff(time_s)))))


def find_saccades(gaze: Gaze, width: int) -> tuple[Ints, Floats]:
    """The sample that follows the middle of each saccade, and its size in degrees. `gaze` has no NaN."""
    deg = without_spikes(gaze.deg)
    half = width // 2  # Saccades touch too many whole steps for their median to be drift or noise.
    half_steps = _steps(deg, half)
    drift = _running_median(half_steps, width - half)
    noise = _noise(gaze.time_s, half_steps - drift)
    raw_noise = _noise(gaze.time_s, _steps(gaze.deg, half) - drift)
    threshold = np.maximum(NOISE_MULTIPLE * noise, RAW_NOISE_MULTIPLE * raw_noise).clip(SMALLEST_DEG)
    steps = _steps(deg, width) - drift * width / half
    size_deg = np.hypot(*steps.T)
    found = np.flatnonzero(np.hypot(*(steps / threshold).T) > 1)
    around = size_deg.take(found[:, None] + np.arange(-width, width + 1), mode="clip")
    peaks = found[around.argmax(axis=1) == width]
    return peaks, size_deg[peaks]


def without_spikes(deg: Floats) -> Floats:
    """The median of each three samples, which keeps steps sharp."""
    before, here, after = deg[:-2], deg[1:-1], deg[2:]
    middle = np.clip(here, np.minimum(before, after), np.maximum(before, after))
    return np.concatenate([deg[:1], middle, deg[-1:]])


def _steps(deg: Floats, width: int) -> Floats:
    """The mean of `width` samples from each one on, less the mean of as many before it."""
    sums = np.cumsum(np.pad(deg, ((width + 1, width - 1), (0, 0)), mode="edge"), axis=0)
    return (sums[2 * width :] - 2 * sums[width:-width] + sums[: -2 * width]) / width


def _running_median(steps: Floats, stride: int) -> Floats:
    reach = DRIFT_TAPS * stride
    padded = np.pad(steps, ((reach, reach), (0, 0)), mode="reflect")
    return np.sort(sliding_window_view(padded, 2 * reach + 1, axis=0)[..., ::stride])[..., DRIFT_TAPS]


def _noise(time_s: Floats, steps: Floats) -> Floats:
    """The median size of the recent steps. It changes at fixed times, wherever a chunk begins."""
    ticks, tick_of = np.unique(time_s // NOISE_EVERY_S, return_inverse=True)
    ends_s = (ticks + 1) * NOISE_EVERY_S
    first, last = np.searchsorted(time_s, [ends_s - NOISE_OVER_S, ends_s])
    taps = first[:, None] + (last - first)[:, None] * np.arange(NOISE_TAPS) // NOISE_TAPS
    noise: Floats = np.sort(np.abs(steps[taps]), axis=1)[tick_of, NOISE_TAPS // 2]
    return noise


def saccades_into(fixations: Fixations) -> Floats:
    """(n, 2): the jump that led to each fixation, without the drift on either side. The first is zero."""
    from_deg = np.concatenate([fixations.landing_deg[:1], fixations.launch_deg[:-1]])
    return np.asarray(fixations.landing_deg - from_deg)
