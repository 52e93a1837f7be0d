"""Episodes: one activity after another, under a moving head, as some eye tracker would report them."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from scipy.ndimage import uniform_filter1d

from training.detection.activities import NOT_READING, READING, between
from training.detection.sources import Sources
from wordometer.arrays import Bools, Floats
from wordometer.gaze.events import Fixations, Gaze
from wordometer.gaze.fixations import fixations_in

EPISODE_S = 90
# Reading comes in long bouts and most other hours hold none, but a detector must also find a few lines.
# For each kind of episode: the chance of reading after something else, and the longest of each in seconds.
KINDS = ((0.0, 0, 40), (0.5, 30, 30), (0.5, 15, 20), (0.9, 150, 8))
RATES_HZ = (30, 30, 30, 30, 50, 60, 60, 60, 120, 200)


@dataclass(frozen=True, slots=True)
class Episode:
    """Gaze, and whether each sample was reading."""

    gaze: Gaze
    reading: Bools

    def labelled_fixations(self) -> tuple[Fixations, Bools]:
        fixations = fixations_in(self.gaze)
        return fixations, self.reading[
            np.searchsorted(self.gaze.time_s, (fixations.start_s + fixations.end_s) / 2)
        ]


def episode(sources: Sources, rng: Generator) -> Episode:
    """All its reading runs to the right."""
    rate_hz = int(rng.choice(RATES_HZ))
    chance, reading_s, other_s = KINDS[rng.integers(len(KINDS))]
    parts: list[Floats] = []
    labels: list[bool] = []
    while sum(map(len, parts)) < EPISODE_S * rate_hz:
        labels.append(rng.random() < (chance / 2 if labels and labels[-1] else chance))
        seconds = between(rng, 4, reading_s) if labels[-1] else between(rng, 1.5, other_s)
        parts.append(_activity(sources, labels[-1], seconds, rate_hz, rng))
    deg = as_tracked(in_the_head(np.concatenate(parts), rate_hz, rng), rate_hz, rng)
    return Episode(Gaze(np.arange(len(deg)) / rate_hz, deg), np.repeat(labels, [*map(len, parts)]))


def _activity(sources: Sources, reading: bool, seconds: float, rate_hz: int, rng: Generator) -> Floats:
    """Samples of one activity at some size, speed, tilt and place."""
    shares = READING if reading else NOT_READING
    path = [*shares][rng.choice(len(shares), p=[*shares.values()])](sources, rng)
    speed = between(rng, 0.7, 1.35)
    time_s = np.arange(
        path.time_s[0], min(path.time_s[0] + seconds * speed, path.time_s[-1]), speed / rate_hz
    )
    deg = np.column_stack([np.interp(time_s, path.time_s, axis) for axis in path.deg.T])
    deg -= np.nan_to_num(deg).mean(axis=0)
    tilt = np.radians(rng.normal(0, rng.choice([4, 4, 12])))
    turn = np.array([[np.cos(tilt), np.sin(tilt)], [-np.sin(tilt), np.cos(tilt)]])
    deg[:, 1] += rng.normal(0, 0.002) * deg[:, 0].clip(-20, 20) ** 2  # A curled page, or a poor calibration.
    placed: Floats = deg @ turn * between(rng, 0.3, 1.5) + rng.normal(size=2) * between(rng, 1, 10)
    return placed


def in_the_head(deg: Floats, rate_hz: int, rng: Generator) -> Floats:
    """The head follows the eyes part of the way, and sways."""
    seen = np.flatnonzero(np.isfinite(deg[:, 0]))
    unbroken = deg[seen[np.searchsorted(seen, np.arange(len(deg))).clip(max=len(seen) - 1)]]
    following = _blurred(unbroken, rng.uniform(0.5, 1.5) * rate_hz) * rng.uniform(-0.2, 0.7, 2).clip(0)
    sway = _wander(len(deg), rng.uniform(0.3, 3) * rate_hz, rng) * between(rng, 0.05, 1.2)
    return np.asarray(deg - following - sway)


def as_tracked(deg: Floats, rate_hz: int, rng: Generator) -> Floats:
    """With a tracker's gain, noise, filtering, wild samples and blinks."""
    count = len(deg)
    deg = deg * between(rng, 0.7, 1.4) * (1, between(rng, 0.65, 1.5))
    noise = rng.normal(size=deg.shape) * between(rng, 0.015, 0.35)
    noise += _wander(count, rng.uniform(0.05, 0.3) * rate_hz, rng) * between(rng, 0.01, 0.25)
    deg += noise * (1, between(rng, 0.7, 2)) * np.exp(_wander(count, 4 * rate_hz, rng) * rng.uniform(0, 0.5))
    if rng.random() < 0.3:
        deg[1:] = (deg[1:] + deg[:-1]) / 2
    for start in rng.integers(count, size=int(rng.choice([0, between(rng, 3, 100)]))):
        deg[start : start + rng.integers(1, 4)] += rng.normal(size=2) * between(rng, 1, 15)
    marks_blinks = rng.random() < 0.6
    for start in rng.integers(count, size=int(between(rng, 3, 45) * count / rate_hz / 60)):
        blink = deg[start : start + int(rng.lognormal(np.log(0.17), 0.5) * rate_hz) + 1]
        wild = rng.normal(size=2) * (3, 8) + rng.normal(size=blink.shape) * between(rng, 0.3, 5)
        blink += np.nan if marks_blinks else wild
    return deg


def _wander(count: int, samples: float, rng: Generator) -> Floats:
    path = _blurred(rng.normal(size=(count, 2)), samples)
    return path / float(path.std())


def _blurred(values: Floats, samples: float) -> Floats:
    size = max(round(samples), 1)
    blurred: Floats = uniform_filter1d(uniform_filter1d(values, size, axis=0), size, axis=0)
    return blurred
