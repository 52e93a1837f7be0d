"""A beam search over the reader's states, in which each state carries its belief about the error."""

from dataclasses import dataclass

import numpy as np

from wordometer.arrays import Bools, Columns, Floats, Ints
from wordometer.counting.aligned.error import OFFSET, Errors, shape_at, surprise_density
from wordometer.counting.aligned.moves import (
    ASIDE,
    AWAY,
    HOME,
    NO_LINE,
    STRAY,
    Guesses,
    chances,
    moves,
    sweep_chance,
)
from wordometer.counting.aligned.trace import Trace

BEAM = 48
NEGLIGIBLE = 1e-7
NEAR_LINES = 16
PAGE_END_ODDS = 10


@dataclass(frozen=True, slots=True)
class Edges(Columns):
    source: Ints
    target: Ints
    weight: Floats
    jumped: Bools


@dataclass(frozen=True, slots=True)
class Step:
    guesses: Guesses
    error_deg: Floats
    edges: Edges


@dataclass(frozen=True, slots=True)
class Path(Columns):
    mode: Ints
    home: Ints
    jumped: Bools
    reading: Floats
    error_deg: Floats


def search(trace: Trace, guesses: Guesses, errors: Errors) -> tuple[list[Step], Errors]:
    steps, table = [], chances(trace.habits)
    for t in range(len(trace.gap_s)):
        errors = errors.later(trace.elapsed_s[t], trace.moved_deg[t], trace.noise)
        step, errors = _advance(trace, t, guesses, errors, table)
        guesses = step.guesses
        steps.append(step)
    return steps, errors


def _advance(trace: Trace, t: int, guesses: Guesses, errors: Errors, table: Floats) -> tuple[Step, Errors]:
    layout, point_mm, mm_per_deg = trace.layout, trace.visit.page_mm[t], trace.visit.mm_per_deg[t]
    usual_mm = np.array([errors.along[0], errors.across[0, OFFSET]]) @ layout.axes * mm_per_deg
    lines = layout.nearest(point_mm - usual_mm / 2, NEAR_LINES)
    along_mm = layout.along_mm(point_mm, lines)
    along = along_mm / trace.step_mm
    move = moves(trace, t, guesses, errors, lines, along, table)

    shape = shape_at(
        layout.along_mm(point_mm, guesses.home) / trace.full_line_mm * (guesses.home >= 0)
        + 0.5 * (guesses.home < 0)
    )
    expected, variance = errors.expected(shape, trace.noise)
    surprise = layout.across_mm(point_mm, lines) / mm_per_deg - expected[:, None]
    steps_per_deg = mm_per_deg / trace.step_mm
    seen = surprise_density(surprise, variance[:, None]) * steps_per_deg
    m = len(lines)
    weight = guesses.weight[:, None] * np.hstack(
        [(move.flow + move.jump) * seen, move.glance * seen, move.leave[:, None] * trace.looking[t]]
    )

    flat = np.flatnonzero(weight > NEGLIGIBLE * weight.max())
    flat = flat[np.argsort(-weight.ravel()[flat])]
    source, column = np.divmod(flat, 2 * m + 1)
    weight = weight.ravel()[flat]
    kind, near = np.divmod(column, m)
    mode = np.where(kind == 2, np.where(guesses.mode[source] >= STRAY, AWAY, STRAY), kind)
    line = np.where(kind == 2, NO_LINE, lines[near])
    home = np.where(kind == HOME, line, guesses.home[source])
    jumped = (kind == HOME) & (move.jump[source, near] > move.flow[source, near])

    key = (home * (len(layout.length_mm) + 1) + line) * 4 + mode
    _, best, state = np.unique(key, return_index=True, return_inverse=True)
    total = np.bincount(state, weight)
    kept = np.argsort(-total)[:BEAM]
    rank = np.full(len(total), -1)
    rank[kept] = np.arange(len(kept))
    edges = Edges(source, rank[state], weight / total[state], jumped)[rank[state] >= 0]

    best = best[kept]
    source, near, mode, home, line, jumped = (
        source[best],
        near[best],
        mode[best],
        home[best],
        line[best],
        jumped[best],
    )
    entered = home != guesses.home[source]
    place = np.where(mode == HOME, along[near], guesses.place[source])
    reach = np.where(entered | jumped, place, np.maximum(place, guesses.reach[source]))
    after = Guesses(total[kept] / total[kept].sum(), mode, home, line, place, reach)

    on_line = mode <= ASIDE
    errors = errors[source].seen_across(
        shape[source], surprise[source, near], np.where(on_line, variance[source], np.inf), trace.noise
    )
    launch = trace.habits.launch
    left = layout.length_mm[guesses.home[source]] / trace.step_mm - guesses.reach[source]
    swept = entered & ~jumped & (guesses.reach[source] > 3)
    off = np.clip(
        ((launch.mean[0] - left) + np.minimum(place - 0.7, 1)) / 2 / steps_per_deg - errors.along, -3, 3
    )
    errors = errors.seen_along(off, np.where(swept, 0.5**2 / steps_per_deg**2, np.inf))
    error_deg = np.stack(
        [
            errors.along,
            np.where(on_line, (errors.across * shape[source]).sum(axis=1), errors.across[:, OFFSET]),
        ],
        axis=1,
    )
    return Step(after, error_deg, edges), errors


def ending(trace: Trace, guesses: Guesses) -> Floats:
    """People leave a page at its end far more often than anywhere else."""
    layout = trace.layout
    done = sweep_chance(
        trace.habits, layout.length_mm[guesses.home] / trace.step_mm, guesses.place, guesses.reach
    )
    weight = guesses.weight * (1 + PAGE_END_ODDS * done * (guesses.home == len(layout.length_mm) - 1))
    return np.asarray(weight / weight.sum())


def likeliest(steps: list[Step], final: Floats) -> tuple[Path, int]:
    """The path through the states that are, summed over its fixations, the most probable."""
    posterior, score = final, final
    reading, choices = [], []
    for t in range(len(steps) - 1, -1, -1):
        edges = steps[t].edges
        before = len(steps[t - 1].guesses) if t else 1
        reading.append(posterior @ (steps[t].guesses.mode != AWAY))
        share = edges.weight * posterior[edges.target]
        posterior = np.bincount(edges.source, share, before)
        gain = score[edges.target] + share
        order = np.argsort(gain)
        choice = np.full(before, -1)
        choice[edges.source[order]] = order
        score = np.where(choice >= 0, gain[choice], -np.inf)
        choices.append(choice)
    rows, state = [], 0
    for step, choice, chance in zip(steps, choices[::-1], reading[::-1], strict=True):
        edge = choice[state]
        state = step.edges.target[edge]
        rows.append(
            (
                step.guesses.mode[state],
                step.guesses.home[state],
                step.edges.jumped[edge],
                chance,
                step.error_deg[state],
            )
        )
    return Path(*map(np.array, zip(*rows, strict=True))), state
