"""Where the eyes go in the world, reading and doing other things.

Each activity gives a path through its samples, of any length. The ranges are meant to be wider
than life, so that a detector can lean on none of them.
"""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator
from scipy.signal import lfilter

from training.datasets.gaze import Task
from training.datasets.scanpaths import MM_PER_DEG
from training.detection.sources import Sources, surely_labelled
from wordometer.arrays import Floats
from wordometer.gaze.events import Gaze
from wordometer.gaze.fixations import SACCADE_S, SACCADE_S_PER_DEG

Activity = Callable[[Sources, Generator], Gaze]
FIXATIONS = 150  # In a made-up activity: more than an episode uses.


def between(rng: Generator, low: float, high: float) -> float:
    """Evenly on a logarithmic scale."""
    return float(low * (high / low) ** rng.random())


def reading_as_recorded(sources: Sources, rng: Generator) -> Gaze:
    """A reader at a screen, with the lines as far apart as in a book or on a slide."""
    trial = sources.trials[rng.integers(len(sources.trials))]
    rows = np.flatnonzero(trial.line >= 0)[rng.integers(40) :]
    deg = trial.page_mm[rows] / MM_PER_DEG * (1, rng.uniform(0.3, 1.2))
    return _with_lapses(rng, deg, (trial.fixations.end_s - trial.fixations.start_s)[rows])


def reading_other_lines(sources: Sources, rng: Generator) -> Gaze:
    """A reader's steps along the text, wrapped anew: from a newspaper's columns to a wide screen."""
    trial = sources.trials[rng.integers(len(sources.trials))]
    rows = np.flatnonzero(trial.line >= 0)[rng.integers(40) :]
    steps = np.diff(trial.page_mm[rows] / MM_PER_DEG, axis=0)
    on_line = (np.diff(trial.line[rows]) == 0) & (np.abs(steps[:, 0]) < 12)
    along, scatter = np.cumsum(steps[on_line, 0]), steps[on_line, 1] * rng.uniform(0, 0.7)
    widths = between(rng, 9, 55) * np.where(rng.random(FIXATIONS) < 0.12, rng.uniform(0.2, 1, FIXATIONS), 1)
    starts = np.r_[0, np.cumsum(widths)] + along[0] - rng.choice([0, rng.random()]) * widths[0]
    line = np.searchsorted(starts, np.maximum.accumulate(along), side="right") - 1
    fell_short = (np.diff(line, prepend=0) > 0) & (rng.random(len(line)) < rng.uniform(0, 0.8))
    x = np.abs(along - starts[line]) + fell_short * rng.uniform(0.05, 0.25, len(line)) * widths[line]
    lines_in_view = rng.integers(4, 40)  # Then a scroll, or the next column.
    y = line % lines_in_view * rng.uniform(0.4, 2) + scatter
    return _with_lapses(
        rng, np.c_[x, y], (trial.fixations.end_s - trial.fixations.start_s)[rows[1:]][on_line]
    )


def reading_in_glasses(sources: Sources, rng: Generator) -> Gaze:
    return _part_of([task for task in sources.tasks if task.reading], rng)


def working_in_glasses(sources: Sources, rng: Generator) -> Gaze:
    """Inspecting a device or searching a room, perhaps backwards or with the axes exchanged."""
    gaze = _part_of([task for task in sources.tasks if not task.reading], rng)
    deg = gaze.deg[:, :: rng.choice([1, 1, -1])] * _stretch(rng)
    return Gaze(gaze.time_s, deg) if rng.random() < 0.6 else Gaze(-gaze.time_s[::-1], deg[::-1])


def viewing_pictures(sources: Sources, rng: Generator) -> Gaze:
    chosen = [sources.viewings[i] for i in rng.integers(len(sources.viewings), size=14)]
    deg = np.concatenate([viewing.deg[1:] for viewing in chosen])  # Each begins at the picture's centre.
    duration_s = np.concatenate([(viewing.end_s - viewing.start_s)[1:] for viewing in chosen])
    return path_through(deg * _stretch(rng), duration_s * rng.choice([1, between(rng, 1, 2.5)]))


def following_things(_: Sources, rng: Generator) -> Gaze:
    """Pursuit, with saccades that catch up or fall back: a film, a game, people."""
    thing = np.cumsum(rng.random(FIXATIONS) < rng.uniform(0.1, 0.5))
    velocity = (rng.normal(size=(FIXATIONS + 1, 2)) * between(rng, 0.7, 8) * (1, rng.uniform(0.1, 1)))[thing]
    duration_s = _durations(rng, between(rng, 0.3, 0.7))
    travel = velocity * duration_s[:, None]
    held = travel * rng.uniform(0.3, 1)
    places = (rng.normal(size=(FIXATIONS + 1, 2)) * _stretch(rng) * 7)[thing]
    since_found = np.cumsum(travel, axis=0) - np.cumsum(travel, axis=0)[np.searchsorted(thing, thing)]
    error = rng.normal(size=(FIXATIONS, 2)) * between(rng, 0.1, 1)
    return path_through(places + since_found * rng.choice([1, 1, 1, 0]) + error, duration_s, held)


def watching_things_pass(_: Sources, rng: Generator) -> Gaze:
    """A sawtooth without steps: the eyes follow one thing after another, all going the same way."""
    duration_s = _durations(rng, between(rng, 0.25, 2.5))
    travel = np.outer(duration_s, rng.normal(size=2) * (1, 0.3)) * between(rng, 3, 15)
    return path_through(rng.normal(size=travel.shape) * between(rng, 0.2, 2) - travel / 2, duration_s, travel)


def staring(_: Sources, rng: Generator) -> Gaze:
    """Lost in thought, or watching a face or two."""
    places = rng.normal(size=(rng.integers(1, 5), 2)) * _stretch(rng) * 5
    place = np.cumsum(rng.random(FIXATIONS) < rng.uniform(0.1, 0.8)) % len(places)
    scatter = rng.normal(size=(FIXATIONS, 2)) * between(rng, 0.1, 1) * (1, rng.uniform(0.3, 1))
    return path_through(places[place] + scatter, _durations(rng, between(rng, 0.25, 1.2)))


def wandering(_: Sources, rng: Generator) -> Gaze:
    """To and fro along a horizon or a shelf, in steps that tend to keep their direction."""
    steps = rng.normal(size=(FIXATIONS, 2)) * rng.lognormal(0, 0.6, (FIXATIONS, 1)) * between(rng, 1, 6)
    steps = lfilter([1], [1, -rng.uniform(0, 0.5)], steps * (1, between(rng, 0.12, 1)), axis=0)
    deg = lfilter([1], [1, -rng.uniform(0.6, 0.95)], steps, axis=0)
    return path_through(deg, _durations(rng, between(rng, 0.2, 0.5)))


def running_down_a_page(_: Sources, rng: Generator) -> Gaze:
    """Hunting for a name or down a list, a few lines at a glance."""
    y = np.cumsum(rng.gamma(4, between(rng, 1, 4) / 4, FIXATIONS)) % rng.uniform(15, 35)
    x = rng.random(FIXATIONS) * between(rng, 2, 22)
    return path_through(np.c_[x, y], _durations(rng, between(rng, 0.16, 0.3)))


READING: dict[Activity, float] = {reading_as_recorded: 0.3, reading_other_lines: 0.5, reading_in_glasses: 0.2}
NOT_READING: dict[Activity, float] = {
    working_in_glasses: 0.25,
    viewing_pictures: 0.3,
    following_things: 0.15,
    watching_things_pass: 0.03,
    staring: 0.08,
    wandering: 0.12,
    running_down_a_page: 0.07,
}


def _with_lapses(rng: Generator, deg: Floats, duration_s: Floats) -> Gaze:
    """Out of the laboratory, readers dwell on a word or glance away for a moment."""
    dwells, glances = rng.random((2, len(deg), 1)) < rng.uniform(-0.02, 0.04, (2, 1, 1))
    duration_s = duration_s + dwells[:, 0] * rng.uniform(0.3, 1.2, len(deg))
    return path_through(deg + glances * rng.normal(0, 6, deg.shape), duration_s)


def _part_of(tasks: list[Task], rng: Generator) -> Gaze:
    gaze = surely_labelled(tasks[rng.integers(len(tasks))])
    return gaze[rng.integers(len(gaze) * 3 // 4) :]


def _stretch(rng: Generator) -> Floats:
    """Any size, flipped either way, and often flattened, as scenes are."""
    size = between(rng, 0.3, 1.6) * rng.choice([-1, 1], 2)
    return np.asarray(size * (1, min(between(rng, 0.25, 2), 1)))


def _durations(rng: Generator, typical_s: float) -> Floats:
    return typical_s * rng.lognormal(0, rng.uniform(0.2, 0.6), FIXATIONS)


def path_through(deg: Floats, duration_s: Floats, drift_deg: Floats | float = 0.0) -> Gaze:
    """Fixations, joined by saccades that take as long as real ones."""
    corners = np.stack([deg, deg + drift_deg], axis=1).reshape(-1, 2)
    saccade_s = SACCADE_S + SACCADE_S_PER_DEG * np.hypot(
        *np.diff(corners, axis=0, prepend=corners[:1])[::2].T
    )
    return Gaze(np.cumsum(np.c_[saccade_s, duration_s]), corners)
