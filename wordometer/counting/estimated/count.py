"""Estimates the words of a stay."""

import numpy as np

from wordometer.counting.estimated.rates import Rates
from wordometer.counting.estimated.stay import Estimate, Stay
from wordometer.tally import Passage


def estimate(stay: Stay, rates: Rates) -> Estimate:
    fixations = stay.fixations
    blank = stay.filmed & np.array([glimpse is None for glimpse in stay.glimpses], bool)
    reading = np.where(blank, 0.0, stay.reading)
    passages = []
    for first, after in np.flatnonzero(np.diff(np.r_[0, reading > 0.5, 0])).reshape(-1, 2):
        steps = np.diff(fixations.deg[first:after, 0])
        if words := round(rates.words_per_step * max((steps > 0).sum(), (steps < 0).sum())):
            start_s, end_s = float(fixations.start_s[first]), float(fixations.end_s[after - 1])
            passages.append(Passage(start_s, end_s, words, "gaze", rates.model))
    return Estimate(tuple(passages), reading)
