"""How many words a reader's effort stands for."""

import hashlib
import json
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

import numpy as np

from wordometer.arrays import Floats
from wordometer.counting.estimated.effort import MEASURES
from wordometer.errors import WordometerError

FILE = "rates.json"
FORMAT = 1


@dataclass(frozen=True, slots=True)
class Rates:
    """The words for one unit of each of MEASURES, and the covariance of the logarithms of those rates.

    Each measure gives a count of its own. A child's steps are short, small print packs more words
    in a degree, and lines differ, but these errors are largely independent, so a blend beats each.
    """

    words_per: Floats
    covariance: Floats

    @property
    def model(self) -> str:
        return f"rates-{hashlib.sha256(self.to_bytes()).hexdigest()[:8]}"

    def words(self, effort: Floats) -> Floats:
        """The geometric mean of the counts that errs least, for efforts along the last axis."""
        weights = np.linalg.solve(self.covariance, np.ones(len(MEASURES)))
        return np.asarray(np.exp(np.log(effort * self.words_per) @ weights / weights.sum()))

    def to_bytes(self) -> bytes:
        words_per = dict(zip(MEASURES, self.words_per.round(4).tolist(), strict=True))
        stored = {"format": FORMAT, "words_per": words_per, "covariance": self.covariance.round(5).tolist()}
        return json.dumps(stored).encode() + b"\n"


def load_rates(personal: Path | None = None) -> Rates:
    """The wearer's own rates if the folder `personal` holds them, else the population's."""
    file = personal / FILE if personal and (personal / FILE).exists() else files("wordometer.models") / FILE
    try:
        stored = json.loads(file.read_bytes())
        if stored["format"] > FORMAT:
            raise WordometerError(f"{file} was made by a newer Wordometer. Upgrade to use it.")
        words_per = np.array([stored["words_per"][measure] for measure in MEASURES], float)
        rates = Rates(words_per, np.array(stored["covariance"], float))
        with np.errstate(all="raise"):
            int(rates.words(np.ones(len(MEASURES))))
    except (ArithmeticError, KeyError, TypeError, ValueError) as error:
        raise WordometerError(f"{file} is damaged. Run `wordometer train --undo`, or delete it.") from error
    return rates
