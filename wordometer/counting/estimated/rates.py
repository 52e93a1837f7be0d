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
class Reader:
    """A kind of reader: their share of wearers, their words for one unit of each of MEASURES, and the
    covariance of the logarithms of those rates.

    Each measure gives a count of its own. Some readers' steps are short, small print packs more words
    in a degree, and lines differ, but these errors are largely independent, so a blend beats each.
    """

    share: float
    words_per: Floats
    covariance: Floats

    def blend(self, effort: Floats) -> tuple[Floats, Floats]:
        """Logarithms of the count that errs least, and of the chance that such a reader made the effort."""
        precision, counts = np.linalg.inv(self.covariance), np.log(effort * self.words_per)
        count = counts @ precision.sum(0) / precision.sum()
        misses = counts - count[..., None]
        surprise = (misses @ precision * misses).sum(-1) + np.log(precision.sum() / np.linalg.det(precision))
        return count, np.log(self.share) - surprise / 2


@dataclass(frozen=True, slots=True)
class Rates:
    """The population is adults and children. A wearer's own rates are one reader."""

    readers: tuple[Reader, ...]

    @property
    def model(self) -> str:
        return f"rates-{hashlib.sha256(self.to_bytes()).hexdigest()[:8]}"

    def words(self, effort: Floats) -> Floats:
        """For efforts along the last axis: each reader's count, weighed by how well they explain it."""
        counts, chances = np.stack([reader.blend(effort) for reader in self.readers], axis=1)
        return np.asarray(np.exp(np.average(counts, 0, np.exp(chances - chances.max(0)))))

    def to_bytes(self) -> bytes:
        readers = [
            {
                "share": reader.share,
                "words_per": dict(zip(MEASURES, reader.words_per.round(4).tolist(), strict=True)),
                "covariance": reader.covariance.round(5).tolist(),
            }
            for reader in self.readers
        ]
        return json.dumps({"format": FORMAT, "readers": readers}).encode() + b"\n"


def load_rates(personal: Path | None = None) -> Rates:
    """The wearer's own rates if the folder `personal` holds them, else the population's."""
    file = personal / FILE if personal and (personal / FILE).exists() else files("wordometer.models") / FILE
    try:
        stored = json.loads(file.read_bytes())
        if stored["format"] > FORMAT:
            raise WordometerError(f"{file} was made by a newer Wordometer. Upgrade to use it.")
        rates = Rates(tuple(_reader(**reader) for reader in stored["readers"]))
        with np.errstate(all="raise", under="ignore"):
            int(rates.words(np.ones(len(MEASURES))))
    except (ArithmeticError, KeyError, TypeError, ValueError) as error:
        raise WordometerError(f"{file} is damaged. Run `wordometer train --undo`, or delete it.") from error
    return rates


def _reader(share: float, words_per: dict[str, float], covariance: list[list[float]]) -> Reader:
    return Reader(share, np.array([words_per[name] for name in MEASURES], float), np.array(covariance, float))
