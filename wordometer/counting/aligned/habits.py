"""The fitted numbers of the alignment: how people move their eyes, and how trackers err."""

import json
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np

from wordometer.arrays import Floats

MODEL = "aligned-1"


@dataclass(frozen=True, slots=True)
class Mixture:
    """A mixture of normal distributions."""

    weight: Floats
    mean: Floats
    variance: Floats

    def parts(self, x: Floats, blur: Floats | float = 0.0) -> Floats:
        """Each component's density at `x`, on a new last axis, with the variance `blur` added."""
        variance = self.variance + np.asarray(blur)[..., None]
        distance = (x[..., None] - self.mean) ** 2 / variance
        return np.asarray(np.exp(-0.5 * distance) / np.sqrt(2 * np.pi * variance))

    def density(self, x: Floats, blur: Floats | float = 0.0) -> Floats:
        return self.parts(x, blur) @ self.weight


@dataclass(frozen=True, slots=True)
class Noise:
    """Standard deviations of the parts of the error across lines; `error` describes them."""

    drift_deg: float
    slope_deg: float
    bend_deg: float
    wobble_deg: float
    wobble_reach_deg: float
    wobble_s: float
    scatter_deg: float
    slip_share: float
    wobble_share: float


@dataclass(frozen=True, slots=True)
class Habits:
    """Distances along a line are in steps, the reader's typical forward saccade.

    `saccade` is a move within a line, `landing` the place where a sweep ends, and `launch` the
    text left when it starts. `sweep_odds` weighs 1, the text not yet reached, and the way back
    from the furthest place reached, into the log odds of a sweep. `looking_along` and
    `looking_across` are the two axes of one mixture: saccades over pictures, in degrees.
    """

    saccade: Mixture
    landing: Mixture
    launch: Mixture
    sweep_odds: Floats
    glance: float
    linger: float
    stray: float
    looking_along: Mixture
    looking_across: Mixture
    noise: Noise

    @classmethod
    def from_json(cls, numbers: dict[str, Any]) -> "Habits":
        mixtures = {
            name: Mixture(**{key: np.array(column) for key, column in numbers[name].items()})
            for name in ("saccade", "landing", "launch", "looking_along", "looking_across")
        }
        others = {"sweep_odds": np.array(numbers["sweep_odds"]), "noise": Noise(**numbers["noise"])}
        return cls(**numbers | mixtures | others)


@cache
def shipped_habits() -> Habits:
    return Habits.from_json(json.loads((files("wordometer.models") / f"{MODEL}.json").read_bytes()))
