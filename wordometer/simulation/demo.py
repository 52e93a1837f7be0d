"""The demo's book and recording."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import numpy as np

from wordometer.simulation import reader
from wordometer.simulation.camera import Sheet
from wordometer.simulation.film import Film
from wordometer.simulation.formats import etg
from wordometer.simulation.prose import ESSAY
from wordometer.simulation.typesetting import typeset

_LINES = range(11)  # two paragraphs: half a minute of video, which is quick to film
_LOOKING_AWAY_S = 2.0


@dataclass(frozen=True, slots=True)
class Demo:
    pdf: Path
    recording: Path
    true_words: int


def stage_demo(folder: Path, start: datetime) -> Demo:
    """Typesets an essay, and films someone who looks about, reads part of it and looks away."""
    pdf, recording = folder / "how-we-read.pdf", folder / "recording"
    page = typeset(pdf, ESSAY)[0]
    sheet, rng = Sheet.printed(pdf, 1), np.random.default_rng(0)
    before, after = (reader.look_around(_LOOKING_AWAY_S, (sheet,), rng) for _ in range(2))
    film = Film([*before, *reader.read(page, _LINES, sheet, rng), *after])
    recording.mkdir()
    etg.write(recording, film, start)
    return Demo(pdf, recording, film.words)
