"""How many words a reader's eye movements stand for."""

import json
from dataclasses import dataclass
from pathlib import Path

FILE = "rates.json"


@dataclass(frozen=True, slots=True)
class Rates:
    model: str = "rates-1"
    words_per_step: float = 1.3  # a forward saccade spans 7 to 9 letters (Rayner 1998), a word about 6


def load_rates(personal: Path | None = None) -> Rates:
    """The wearer's own rates if this folder holds them, else the population's."""
    if personal and (personal / FILE).exists():
        return Rates(**json.loads((personal / FILE).read_text()))
    return Rates()
