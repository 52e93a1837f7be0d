"""The forward pass: a beam of guesses, moved on fixation by fixation.

Ways of reaching one state add their weights, and the state keeps the heaviest way's belief
about the error. The error is thus continuous, at the cost of a few dozen small filters.
"""

from dataclasses import dataclass, replace

import numpy as np

from wordometer.arrays import Bools, Columns, Floats, Ints
from wordometer.counting.aligned.error import shape_at, surprise_density
from wordometer.counting.aligned.guesses import ASIDE, AWAY, HOME, NO_LINE, STRAY, Guesses
from wordometer.counting.aligned.moves import Moves, reached, sweep_margins
from wordometer.counting.aligned.trace import Trace

BEAM = 48
NEGLIGIBLE = 1e-7  # of the heaviest way
NEAR_LINES = 16  # four degrees up and down, in small print
FULL_SWEEP_STEPS = 3  # a shorter line says little about the offset along it


@dataclass(frozen=True, slots=True)
class Ways(Columns):
    """Ways from the guess `source` to a state. `near` is the state's line among those near the fixation."""

    source: Ints
    weight: Floats
    mode: Ints
    home: Ints
    line: Ints
    near: Ints
    jumped: Bools


@dataclass(frozen=True, slots=True)
class Layer:
    """The states after one fixation, and the ways into them, with each way's share of its `target`."""

    mode: Ints
    home: Ints
    line: Ints
    error_deg: Floats
    source: Ints
    target: Ints
    share: Floats
    jumped: Bools


def search(trace: Trace, guesses: Guesses) -> tuple[list[Layer], Guesses]:
    """A layer for each fixation, and the guesses after the last."""
    layers = []
    for t, kept in enumerate(trace.kept):
        layer, guesses = _advance(trace, t, replace(guesses, errors=guesses.errors.faded(kept, trace.noise)))
        layers.append(layer)
    return layers, guesses


def _advance(trace: Trace, t: int, guesses: Guesses) -> tuple[Layer, Guesses]:
    layout, mm_per_deg, errors = trace.layout, trace.visit.mm_per_deg[t], guesses.errors
    halfway_mm = guesses.weight @ errors.offset_deg @ layout.axes * mm_per_deg / 2
    lines = layout.nearest(trace.visit.page_mm[t] - halfway_mm, NEAR_LINES)
    moves = Moves(trace, t, guesses, lines)
    shape = shape_at(
        np.where(guesses.home == NO_LINE, 0.5, moves.along_home * trace.step_mm / layout.full_line_mm)
    )
    expected, variance = errors.expected(shape, trace.noise)
    surprise = moves.across_mm / mm_per_deg - expected[:, None]
    fit = surprise_density(surprise, variance[:, None]) * moves.steps_per_deg

    ways = _ways(guesses, lines, moves, fit, trace.looking[t])
    best, weight, target = _merged(ways, len(layout.length_mm))
    source, near, on_line = best.source, best.near, best.mode <= ASIDE
    errors = errors[source].seen_across(
        shape[source], surprise[source, near], np.where(on_line, variance[source], np.inf), trace.noise
    )
    place = np.where(best.mode == HOME, moves.along[near], guesses.place[source])
    entered = best.home != guesses.home[source]
    sweeping = ~best.jumped & (entered | (guesses.sweeping[source] & (place <= guesses.place[source])))
    reach = np.where(sweeping | best.jumped, place, reached(guesses.reach[source], place, trace.gap_s[t]))

    shift = errors.along * moves.steps_per_deg
    unread = layout.length_mm[guesses.home[source]] / trace.step_mm - guesses.reach[source]
    usual, spread = trace.habits.margins
    margins = sweep_margins(unread + shift, place - shift) + shift - usual
    swept = entered & ~best.jumped & (guesses.reach[source] > FULL_SWEEP_STEPS)
    errors = errors.seen_along(
        margins / moves.steps_per_deg, np.where(swept, spread / moves.steps_per_deg**2, np.inf)
    )

    across = (errors.across * shape[source]).sum(axis=1)
    into = target >= 0
    share = ways.weight[into] / weight[target[into]]
    error_deg = np.column_stack([errors.along, across])
    layer = Layer(
        best.mode, best.home, best.line, error_deg, ways.source[into], target[into], share, ways.jumped[into]
    )
    return layer, Guesses(
        weight / weight.sum(), best.mode, best.home, best.line, place, reach, sweeping, errors
    )


def _ways(guesses: Guesses, lines: Ints, moves: Moves, fit: Floats, looking: float) -> Ways:
    """All that are not negligible, heaviest first."""
    by_mode = np.hstack([(moves.flow + moves.jump) * fit, moves.glance * fit, moves.leave[:, None] * looking])
    weight = (guesses.weight[:, None] * by_mode).ravel()
    cells = np.flatnonzero(weight > NEGLIGIBLE * weight.max())
    cells = cells[np.argsort(-weight[cells])]
    source, column = np.divmod(cells, by_mode.shape[1])
    mode, near = np.divmod(column, len(lines))
    line = np.where(mode == STRAY, NO_LINE, lines[near])
    home = np.where(mode == HOME, line, guesses.home[source])
    jumped = (mode == HOME) & (moves.jump > moves.flow)[source, near]
    mode[(mode == STRAY) & (guesses.mode[source] >= STRAY)] = AWAY
    return Ways(source, weight[cells], mode, home, line, near, jumped)


def _merged(ways: Ways, lines: int) -> tuple[Ways, Floats, Ints]:
    """For the heaviest states, the best way and the whole weight; and each way's state among them, or -1."""
    keys = (ways.home * (lines + 1) + ways.line) * 4 + ways.mode
    _, best, state = np.unique(keys, return_index=True, return_inverse=True)
    weight = np.bincount(state, ways.weight).astype(float)
    kept = np.argsort(-weight)[:BEAM]
    rank = np.full(len(weight), -1)
    rank[kept] = np.arange(len(kept))
    return ways[best[kept]], weight[kept], rank[state]
