"""What stand-in glasses send, and when."""

import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Protocol

import av
import numpy as np

from wordometer.arrays import Floats, Image


class StandIn(Protocol):
    def listeners(self) -> int: ...

    def send_gaze(self, time_s: float, gaze_px: Floats) -> None: ...

    def send_video(self, time_s: float, data: bytes) -> None: ...

    def close(self) -> None: ...


@dataclass(frozen=True)
class Show:
    """`video` holds each frame's time and bytes."""

    time_s: Floats
    gaze_px: Floats
    video: list[tuple[float, bytes]] = field(default_factory=list)


def h264(images: Iterable[Image], times_s: Floats, key_every: int = 24) -> list[tuple[float, bytes]]:
    encoder = av.CodecContext.create("libx264", "w")
    encoder.options = {"preset": "ultrafast", "tune": "zerolatency", "g": str(key_every), "sc_threshold": "0"}
    encoder.pix_fmt, encoder.time_base, encoder.thread_count = "yuv420p", Fraction(1, 24), 1
    packets = []
    for image in images:
        if not encoder.is_open:
            encoder.height, encoder.width = image.shape
        packets += encoder.encode(av.VideoFrame.from_ndarray(image, format="gray").reformat(format="yuv420p"))
    return list(zip(times_s.tolist(), map(bytes, packets), strict=True))


def play(
    show: Show, standin: StandIn, speed: float = 1, trail_s: float = 0, stop: threading.Event | None = None
) -> None:
    """Video trails gaze by `trail_s`."""
    due_s = np.r_[show.time_s, [time_s + trail_s for time_s, _ in show.video]]
    began_s, stop = time.monotonic(), stop or threading.Event()
    for i in np.argsort(due_s, kind="stable"):
        if stop.wait(began_s + due_s[i] / speed - time.monotonic()):
            return
        if i < len(show.time_s):
            standin.send_gaze(float(show.time_s[i]), show.gaze_px[i])
        else:
            standin.send_video(*show.video[i - len(show.time_s)])


@contextmanager
def streaming(standin: StandIn, show: Show, trail_s: float = 0) -> Iterator[StandIn]:
    """Plays in the background, and closes the stand-in afterwards."""
    stop = threading.Event()
    player = threading.Thread(target=play, args=(show, standin, 1, trail_s, stop))
    player.start()
    try:
        yield standin
    finally:
        stop.set()
        player.join()
        standin.close()
