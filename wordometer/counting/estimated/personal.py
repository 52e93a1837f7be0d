"""Learns a wearer's own rates from their reading of registered pages, where the words are known."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from wordometer.arrays import Floats
from wordometer.counting.estimated.effort import PACE, effort_of
from wordometer.counting.estimated.rates import Rates, Reader, load_rates
from wordometer.gaze.events import Fixations
from wordometer.tally import Scanpath

ENOUGH_WORDS = 2000  # about ten minutes
_FEWEST_WORDS = 40  # a few lines; a shorter visit says little
_FOLDS = 4
MM_PER_DEG = 6.5  # the log has no viewing distance, so it is taken as 37 cm
_LAST_FIXATION_S = 0.25
# How far steps, regressions and seconds for a word move with the text, beyond what a few books show.
_LEAST_SPREAD = np.array([0.08, 0.25, 0.15])


@dataclass(frozen=True, slots=True)
class Sample:
    """A visit to a registered page, and the distinct words that were read in it."""

    scanpath: Scanpath
    words: int


@dataclass(frozen=True, slots=True)
class Learnt:
    """Rates from so many words. The errors are mean shares of a visit's words, counted from gaze
    alone by the population's rates and by own rates that were fitted on the other visits."""

    rates: Rates
    words: int
    error_before: float
    error_after: float


def learn_rates(samples: Iterable[Sample]) -> Learnt | None:
    """None with under ENOUGH_WORDS. Samples in order of time keep the days apart in the held-out score."""
    known = np.array([np.r_[words, effort] for words, effort in _efforts(samples)])
    if len(known) < _FOLDS or known[:, 0].sum() < ENOUGH_WORDS:
        return None
    words, efforts, population = known[:, 0], known[:, 1:], load_rates()
    held_out = np.empty(len(words))
    for fold in np.array_split(np.arange(len(words)), _FOLDS):
        own = _fitted(population, np.delete(words, fold), np.delete(efforts, fold, 0))
        held_out[fold] = own.words(efforts[fold])
    before, after = (
        np.abs(guess - words).sum() / words.sum() for guess in (population.words(efforts), held_out)
    )
    return Learnt(_fitted(population, words, efforts), int(words.sum()), float(before), float(after))


def _efforts(samples: Iterable[Sample]) -> Iterator[tuple[int, Floats]]:
    for sample in samples:
        if sample.words >= _FEWEST_WORDS and sample.scanpath.points:
            points = np.array(sample.scanpath.points)
            start_s, deg = points[:, 0], points[:, 1:] / MM_PER_DEG
            end_s = np.r_[start_s[1:], start_s[-1] + _LAST_FIXATION_S]
            if effort := effort_of(Fixations(start_s, end_s, deg, deg, deg, np.zeros(len(deg), bool))):
                yield sample.words, effort.total


def _fitted(population: Rates, words: Floats, efforts: Floats) -> Rates:
    """The pace is the wearer's. The print stays most people's, for other texts will be set otherwise."""
    log_rates = np.log(words[:, None] / efforts[:, PACE])
    usual = max(population.readers, key=lambda reader: reader.share)
    words_per, covariance = usual.words_per.copy(), usual.covariance.copy()
    words_per[PACE] = np.exp(np.average(log_rates, 0, words))
    covariance[PACE], covariance[:, PACE] = 0, 0
    covariance[PACE, PACE] = np.cov(log_rates.T, aweights=words) + np.diag(_LEAST_SPREAD**2)
    return Rates((Reader(1.0, words_per, covariance),))
