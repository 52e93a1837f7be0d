"""Pupil Core: Pupil Player's export, alone or still inside its recording."""

from functools import partial

import numpy as np

from wordometer.sources.capture import VIDEO_SUFFIX, Capture, Clip
from wordometer.sources.devices import core
from wordometer.sources.files import File
from wordometer.sources.tables import find_table, open_table

FORMAT = "Pupil Core export from Pupil Player"

_TIME, _CONFIDENCE, _GAZE = "gaze_timestamp", "confidence", ("norm_pos_x", "norm_pos_y")
_FRAME_TIME = "timestamps [seconds]"


def recognise(file: File) -> File | None:
    """Gaze mapped to a surface has a `gaze_timestamp` too, and repeats the scene's."""
    table = find_table(file, _TIME)
    return file if table and (table.has(_GAZE[0]) or file.name == "gaze_positions.csv") else None


def files(file: File) -> list[File]:
    return [file, *core.files(file)[1:]]


def read(file: File) -> Capture:
    blocks = open_table(file, _TIME, *_GAZE).blocks(_TIME, _CONFIDENCE, *_GAZE)
    rows = (
        np.column_stack([each.numbers(_TIME), each.numbers(_CONFIDENCE), each.pairs(_GAZE)])
        for each in blocks
    )
    above = file.folder.folder
    return core.capture(above.folder if above.name == "exports" else file.folder, rows, _clips(file.folder))


def _clips(folder: File) -> tuple[Clip, ...]:
    videos, table, array = (
        folder.holding(f"world{VIDEO_SUFFIX}"),
        folder / "world_timestamps.csv",
        folder / "world_timestamps.npy",
    )
    if not videos:
        return ()
    if array.is_file():
        return (Clip(videos[0], partial(core.stamps_s, array)),)
    return (Clip(videos[0], lambda: open_table(table, _FRAME_TIME).column(_FRAME_TIME)),)
