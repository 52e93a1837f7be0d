"""Made-up eyes, which share no code or data with what the detectors learnt from."""

from itertools import pairwise

import numpy as np

from wordometer.gaze.events import Gaze


def reading(seconds, rng, line_deg=20):
    """Rows of (duration_s, x_deg, y_deg)."""
    rows, x, y = [], 0.0, 0.0
    while sum(row[0] for row in rows) < seconds:
        rows.append((rng.uniform(0.18, 0.33), x - line_deg / 2, y % 20 - 10))
        x += rng.uniform(1.3, 3) if rng.random() < 0.9 else -1
        if x > line_deg:
            x, y = rng.uniform(0, 1), y + 0.8
    return np.array(rows)


def looking_around(seconds, rng):
    count = round(seconds / 0.35)
    return np.c_[rng.uniform(0.2, 0.5, count), rng.normal(0, 7, count), rng.normal(0, 5, count)]


def tracked(rows, rng, rate_hz=60, noise_deg=0.05):
    """Each row's saccade takes its last 30 ms."""
    ends_s = np.cumsum(rows[:, 0])
    knots_s = np.c_[ends_s - rows[:, 0], ends_s - 0.03].ravel()
    time_s = np.arange(0, ends_s[-1], 1 / rate_hz)
    deg = np.column_stack([np.interp(time_s, knots_s, axis.repeat(2)) for axis in rows[:, 1:].T])
    return Gaze(time_s, deg + rng.normal(0, noise_deg, deg.shape))


def in_chunks(gaze, seconds):
    cuts = np.searchsorted(gaze.time_s, np.arange(0, gaze.time_s[-1] + 2 * seconds, seconds))
    return [gaze[start:end] for start, end in pairwise(cuts)]
