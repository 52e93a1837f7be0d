"""Counts a stream as it comes, and keeps the log up to date with it."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime

from docs_db.library import Library

from wordometer.daemon.journal import Trouble
from wordometer.gaze.events import Gaze
from wordometer.home import Home
from wordometer.log.database import open_log
from wordometer.log.errors import explained
from wordometer.log.live import LiveEntry
from wordometer.pipeline import count_reading, load_models
from wordometer.sources.frames import Frames
from wordometer.tally import Progress, Tally


def count_stream(
    home: Home, device: str, start: datetime, gaze: Iterable[Gaze], frames: Frames | None
) -> Iterator[Progress]:
    """While the log is locked or the disk full, counting goes on, and is saved once that is mended."""
    models, trouble = load_models(home.models), Trouble(home, "saving")
    with Library(home.library) as library, open_log(home) as log:
        entry, unsaved = LiveEntry(log, device, start), Tally()
        for step in count_reading(gaze, frames, library, models, live=True):
            unsaved = Tally.joined([unsaved, step.settled])
            with trouble.caught(), explained(home.log):
                entry.save(replace(step, settled=unsaved))
                unsaved = Tally()
            yield step
