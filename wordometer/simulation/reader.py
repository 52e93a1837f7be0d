"""A made-up adult reader."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from docs_db.page import Line, Page
from wordometer.arrays import Floats
from wordometer.simulation.camera import Sheet

_SACCADE_EM = 3.5  # about eight letters
_REGRESSION_SHARE = 0.1
_READING_FIXATION_S, _LOOKING_FIXATION_S = 0.21, 0.3
_LANDING_SCATTER_MM = 0.7


@dataclass(frozen=True, slots=True)
class Glance:
    """One fixation at a place on the desk, and what lies on the desk meanwhile.

    `words` is its line's count for the first glance at a line, 0 for the rest, and None when not reading.
    """

    desk_mm: Floats
    duration_s: float
    sheets: tuple[Sheet, ...]
    words: int | None = None


def read(page: Page, lines: Iterable[int], sheet: Sheet, rng: np.random.Generator) -> list[Glance]:
    """Reads whole lines of a page that is printed on `sheet`."""
    glances = []
    for line in (page.lines[number] for number in lines):
        start, end = np.array(line.start_mm), np.array(line.end_mm)
        for step, share in enumerate(_stops(line, rng)):
            place_mm = sheet.corner_mm + start + share * (end - start) + rng.normal(0, _LANDING_SCATTER_MM, 2)
            duration_s = _duration_s(_READING_FIXATION_S, rng)
            glances.append(Glance(place_mm, duration_s, (sheet,), 0 if step else len(line.words)))
    return glances


def look_around(
    seconds: float,
    sheets: tuple[Sheet, ...],
    rng: np.random.Generator,
    centre_mm: tuple[float, float] = (420.0, 60.0),
    spread_mm: float = 55.0,
) -> list[Glance]:
    """Looks here and there without reading; by default at the desk beside the page."""
    glances: list[Glance] = []
    while sum(glance.duration_s for glance in glances) < seconds:
        glances.append(
            Glance(rng.normal(centre_mm, spread_mm), _duration_s(_LOOKING_FIXATION_S, rng), sheets)
        )
    return glances


def _stops(line: Line, rng: np.random.Generator) -> Iterator[float]:
    """Where the eyes stop, as shares of the line's length. They keep a little inside both ends."""
    step = _SACCADE_EM * line.height_mm / float(np.hypot(*np.subtract(line.end_mm, line.start_mm)))
    share = min(rng.uniform(0.2, 0.8) * step, 0.5)
    while True:
        yield share
        if share > 1 - step * rng.uniform(0.7, 1.1):
            return
        back = rng.random() < _REGRESSION_SHARE
        share = float(np.clip(share + step * rng.lognormal(0, 0.25) * (-0.6 if back else 1), 0, 1))


def _duration_s(typical_s: float, rng: np.random.Generator) -> float:
    return typical_s * rng.lognormal(0, 0.28)
