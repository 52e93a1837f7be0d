"""One video file, read forwards.

Passing over packets costs about a hundredth of decoding them, so nothing seeks. That needs no index, which
a file that is cut short has lost, and it numbers the frames for devices that keep their times elsewhere.
"""

import heapq
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, suppress

import av
import numpy as np

from wordometer.arrays import Floats
from wordometer.errors import WordometerError
from wordometer.sources.decoding import MAX_FRAME_PIXELS, MAX_REORDERING, Decoder
from wordometer.sources.files import File

# Only plain containers: a playlist that is named like a video could make FFmpeg open other files or URLs.
_OPTIONS = {"format_whitelist": "avi,mov,matroska,mjpeg,jpeg_pipe", "max_pixels": str(MAX_FRAME_PIXELS)}
_READ_BYTES = 2**18
KEPT_S = 2.0  # Spans may step back this far without the file being read again.
FIRST_FRAME_TRIES = 3


class Video:
    """`stamps_s` has a time for each frame. Without it, time is the container's, from the first frame."""

    def __init__(self, file: File, stamps_s: Floats | None, stack: ExitStack) -> None:
        self.file, self._stamps_s = file, stamps_s
        self._stream = file.open_seekable(stack)
        self._reading = stack.enter_context(ExitStack())
        self._rewind()
        self._check_first_frame()

    def decoder_for(self, start_s: float, end_s: float) -> Decoder:
        """The decoder, once it holds the packets for this span."""
        if start_s < self._kept_from_s:
            self._rewind()
        self._kept_from_s = max(self._kept_from_s, start_s - KEPT_S)
        beyond = 0 if self.reached_s <= end_s + KEPT_S else self._lookahead + 1
        while beyond <= self._lookahead and self._read():
            beyond += self.reached_s > end_s
            self.decoder.forget_before(self._kept_from_s)
        return self.decoder

    def _read(self) -> bool:
        timed = next(self._packets, None)
        if timed is None:
            self.has_ended = True
            return False
        time_s, packet = timed
        self.decoder.add(time_s, packet, packet.is_keyframe)
        self.reached_s = max(self.reached_s, time_s)
        return True

    def _rewind(self) -> None:
        self._reading.close()
        self._stream.seek(0)
        try:
            opened = av.open(
                self._stream, "r", options=_OPTIONS, buffer_size=_READ_BYTES, metadata_errors="ignore"
            )
            container = self._reading.enter_context(opened)
            track = container.streams.video[0]
            stored = track.codec_context
            self.size_px = stored.width, stored.height
            # AVI and bare MJPEG keep no times of display.
            is_untimed = not {"mov", "matroska"} & set(container.format.name.split(","))
            self.decoder = Decoder(
                stored.name, stored.extradata, times_are_true=not (is_untimed and stored.has_b_frames)
            )
        except (av.FFmpegError, OSError, IndexError, AttributeError, ValueError) as error:
            raise self._corrupt() from error
        self.seconds = (
            float((track.duration or 0) * (track.time_base or 0)) or (container.duration or 0) / av.time_base
        )
        self._lookahead = MAX_REORDERING if stored.has_b_frames else 0
        self._packets = _timed(container.demux(track), is_untimed)
        if self._stamps_s is not None:
            self._packets = _stamped(self._packets, self._stamps_s)
        self.has_ended = False
        self.reached_s = self._kept_from_s = -np.inf

    def _check_first_frame(self) -> None:
        while not self.decoder.key_frame(self.reached_s, np.inf):
            self.decoder.forget_before(np.inf)
            if self.decoder.failures >= FIRST_FRAME_TRIES or not self._read():
                raise self._corrupt()

    def _corrupt(self) -> WordometerError:
        return self.file.error(
            f"is damaged, or is not a video of up to {MAX_FRAME_PIXELS // 10**6} megapixels. "
            "Copy it again, or import with --no-video to count from gaze alone."
        )


def _timed(packets: Iterator[av.Packet], is_untimed: bool) -> Iterator[tuple[float, av.Packet]]:
    """Each packet with its time in the container, as far as the file can be read."""
    first = None
    with suppress(av.FFmpegError, IndexError):
        for packet in packets:
            ticks = packet.dts if is_untimed else packet.pts
            if packet.size and ticks is not None and not packet.is_corrupt:
                if first is None:
                    first, tick_s = max(ticks, 0), float(packet.time_base)
                yield (ticks - first) * tick_s, packet


def _stamped(timed: Iterator[tuple[float, av.Packet]], stamps_s: Floats) -> Iterator[tuple[float, av.Packet]]:
    """Gives the nth frame shown the nth stamp, as far as both go."""
    waiting: deque[tuple[float, av.Packet]] = deque()
    unranked: list[float] = []
    ranks: dict[float, float] = {}
    for stamp_s in stamps_s:
        while len(unranked) <= MAX_REORDERING and (following := next(timed, None)):
            waiting.append(following)
            heapq.heappush(unranked, following[0])
        if not unranked:
            return
        ranks[heapq.heappop(unranked)] = float(stamp_s)
        while waiting and (waiting[0][0] in ranks or len(waiting) > 2 * MAX_REORDERING):
            time_s, packet = waiting.popleft()
            yield ranks.pop(time_s, float(stamp_s)), packet
