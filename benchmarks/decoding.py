"""What frames cost against bare decoding: python -m benchmarks.decoding RIG/recordings"""

import shutil
import tempfile
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import av
import click
import numpy as np

from benchmarks.report import table
from wordometer.arrays import Floats, Image
from wordometer.gaze.events import Gaze
from wordometer.gaze.fixations import fixations_in
from wordometer.simulation.formats.recorder import write_video
from wordometer.sources.discovery import files_of, find_recordings
from wordometer.sources.recording import open_recording

EXCERPT_FRAMES, FRAME_HZ = 480, 24
_H264 = {"preset": "veryfast", "b": "5M", "threads": "1", "sc_threshold": "0"}
ENCODINGS = {
    "H.264, key frame every 6": (".avi", "libx264", _H264 | {"g": "6", "bf": "0"}),
    "H.264, key frame every 250": (".mp4", "libx264", _H264 | {"g": "250", "bf": "0"}),
    "H.264, B-frames, MP4": (".mp4", "libx264", _H264 | {"g": "48", "bf": "3", "b_strategy": "0"}),
    "H.264, B-frames, AVI": (".avi", "libx264", _H264 | {"g": "48", "bf": "3", "b_strategy": "0"}),
    "MJPEG": (".avi", "mjpeg", {"qmin": "4", "qmax": "4"}),
}


@click.command()
@click.argument("recordings", type=click.Path(exists=True, path_type=Path), nargs=-1, required=True)
def main(recordings: tuple[Path, ...]) -> None:
    paths = [path for folder in recordings for path in find_recordings(folder)]
    rows = [_row("As recorded", sum((_costs(path) for path in paths), np.zeros(3)))]
    for name, (suffix, codec, options) in ENCODINGS.items():
        with tempfile.TemporaryDirectory() as scratch:
            gaze_file, video = Path(shutil.copy(paths[0], scratch)), files_of(paths[0])[-1]
            write_video(Path(scratch, video.stem + suffix), _excerpt(video), FRAME_HZ, codec, options)
            rows.append(_row(name, _costs(gaze_file)))
    columns = "Video", "A frame a fixation", "Target", "Passed over"
    table("Frames, as a share of bare decoding's CPU time (simulated camera)", columns, rows)


def _row(name: str, costs_s: Floats) -> tuple[object, ...]:
    bare_s, reading_s, passing_s = costs_s
    return name, round(reading_s / bare_s, 2), 0.6, round(passing_s / bare_s, 3)


def _excerpt(video: Path) -> Iterator[Image]:
    with av.open(str(video)) as container:
        for frame in islice(container.decode(video=0), EXCERPT_FRAMES):
            yield frame.to_ndarray(format="gray").astype(np.uint8)


def _costs(path: Path) -> Floats:
    """Bare decoding, a frame in each fixation, and passing over it all. The first two take turns."""
    costs_s = np.zeros(3)
    with open_recording(path) as recording, av.open(str(files_of(path)[-1])) as container:
        assert recording.frames
        container.streams.video[0].codec_context.thread_count = 1
        bare = container.decode(video=0)
        fixations = fixations_in(Gaze.joined(list(recording.gaze())))
        for start_s, end_s in zip(fixations.start_s, fixations.end_s, strict=True):
            began_s = time.process_time()
            next((frame for frame in bare if frame.time >= end_s), None)
            turned_s = time.process_time()
            recording.frames.between(start_s, end_s)
            costs_s[:2] += turned_s - began_s, time.process_time() - turned_s
    with open_recording(path) as recording:
        assert recording.frames
        began_s = time.process_time()
        recording.frames.key_frame(recording.seconds, recording.seconds)
        costs_s[2] = time.process_time() - began_s
    return costs_s


if __name__ == "__main__":
    main()
