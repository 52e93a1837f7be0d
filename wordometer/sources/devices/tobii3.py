"""Tobii Pro Glasses 3, whose gaze is timed by the video's own clock."""

from datetime import datetime
from functools import partial
from typing import Any

import numpy as np

from wordometer.sources.capture import VIDEO_SUFFIX, Capture, Clip, Samples
from wordometer.sources.files import File
from wordometer.sources.lens import Lens
from wordometer.sources.lines import json_lines

FORMAT = "Tobii Pro Glasses 3"
TYPICAL_LENS = Lens.with_view((1920, 1080), 95.0)  # The maker's figure.

_VIDEO = f"scenevideo{VIDEO_SUFFIX}"
_LOST = (np.nan, np.nan)


def recognise(file: File) -> File | None:
    return file if file.name == "gazedata.gz" else None


def files(file: File) -> list[File]:
    return [file, *file.folder.holding(rf"recording\.g3|{_VIDEO}")]


def read(file: File) -> Capture:
    notes: list[str] = []
    clips = tuple(Clip(video) for video in file.folder.holding(_VIDEO)[:1])
    samples = json_lines(file, ("gaze", "gaze2d"), partial(_samples, clips), notes)
    lens, start = TYPICAL_LENS, None
    if (file.folder / "recording.g3").is_file():
        with (file.folder / "recording.g3").open_json() as facts:
            start = datetime.fromisoformat(facts["created"]) if "created" in facts else None
            if camera := (facts.get("scenecamera") or {}).get("camera-calibration"):
                lens = _lens(camera)
    return Capture(FORMAT, samples, lambda _: lens, True, start, 0, notes)


def _samples(clips: tuple[Clip, ...], lines: list[Any]) -> Samples:
    time_s = np.array([line["timestamp"] for line in lines], float).reshape(len(lines))
    xy = np.array([(line.get("data") or {}).get("gaze2d") or _LOST for line in lines], float)
    return Samples(time_s, xy.reshape(len(lines), 2), time_s, clips)


def _lens(camera: Any) -> Lens:
    (fx, fy), (cx, cy) = camera["focal-length"], camera["principal-point"]
    (k1, k2, k3), (p1, p2, *_) = camera["radial-distortion"], camera["tangential-distortion"]
    return Lens.calibrated(camera["resolution"], [[fx, 0, cx], [0, fy, cy], [0, 0, 1]], [k1, k2, p1, p2, k3])
