"""How much of a recording a detector calls reading."""

from collections.abc import Iterable

import numpy as np

from wordometer.gaze.events import Fixations
from wordometer.gaze.fixations import Span
from wordometer.reading.detect import Detector, detect_reading
from wordometer.reading.stretches import stretches


def reading_found(spans: Iterable[Span], detector: Detector) -> list[tuple[float, float]]:
    """The stretches of reading in a whole recording, from gaze alone."""
    judged = [*detect_reading(spans, detector)]
    reading = np.concatenate([part.reading for part in judged]) > 0.5
    return stretches(Fixations.joined([part.fixations for part in judged]), reading)
