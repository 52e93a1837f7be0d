"""The backward pass: one path through the layers, chosen by posterior probability."""

from dataclasses import dataclass

import numpy as np

from wordometer.arrays import Bools, Floats, Ints
from wordometer.counting.aligned.guesses import AWAY
from wordometer.counting.aligned.search import Layer


@dataclass(frozen=True, slots=True)
class Path:
    """A row for each fixation. `reading` is a posterior over all paths; `error_deg` is along and across."""

    state: Ints
    mode: Ints
    home: Ints
    line: Ints
    jumped: Bools
    reading: Floats
    error_deg: Floats


def likeliest(layers: list[Layer], final: Floats) -> Path:
    """The connected path with the most moves right, on average, given the last states' probabilities.

    The single most probable path can owe its place to a detail that a hundred similar ones disagree on.
    """
    posterior, worth = final, final
    choices, readings = [], []
    for t in reversed(range(len(layers))):
        layer, sources = layers[t], len(layers[t - 1].mode) if t else 1
        readings.append(posterior @ (layer.mode != AWAY))
        way_posterior = layer.share * posterior[layer.target]
        way_worth = worth[layer.target] + way_posterior
        rising = np.argsort(way_worth)
        choice = np.full(sources, -1)
        choice[layer.source[rising]] = rising  # each source keeps the last, and so the best, of its ways
        choices.append(choice)
        posterior = np.bincount(layer.source, way_posterior, sources).astype(float)
        worth = np.where(choice >= 0, way_worth[choice], -np.inf)
    rows, state = [], 0
    for layer, choice, reading in zip(layers, reversed(choices), reversed(readings), strict=True):
        way = choice[state]
        state = layer.target[way]
        rows.append(
            (
                state,
                layer.mode[state],
                layer.home[state],
                layer.line[state],
                layer.jumped[way],
                reading,
                layer.error_deg[state],
            )
        )
    return Path(*map(np.array, zip(*rows, strict=True)))
