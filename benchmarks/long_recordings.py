"""CPU time and memory to read long gaze files in each format: python -m benchmarks.long_recordings"""

import gzip
import multiprocessing
import resource
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import click
import msgpack
import numpy as np

from benchmarks.report import table
from wordometer.sources.recording import open_recording

RATE_HZ = 200
Sample = tuple[float, float, float]
_ID = "171c4f52-3f2b-49b3-a00a-1e745e8c81dc"
_EYE = '{"gazeorigin":[31.8,-9.2,-29.1],"gazedirection":[0.0425,0.1162,0.9923],"pupildiameter":3.43}'


def _core(t: float, x: float, y: float) -> bytes:
    pupil = msgpack.ExtType(13, bytes(550))
    datum = {"norm_pos": (x, y), "confidence": 0.9, "timestamp": t, "base_data": (pupil, pupil)}
    return bytes(msgpack.packb(("gaze.3d.01.", msgpack.packb(datum))))


# For each format: its file, what comes first, and a sample as wide as the device writes it.
FORMATS: dict[str, tuple[str, str, Callable[[float, float, float], str | bytes]]] = {
    "plain": ("gaze.csv", "time_s,x_deg,y_deg\n", lambda t, x, y: f"{t:.4f},{x * 9:.3f},{y * 9:.3f}\n"),
    "etg": (
        "Samples.txt",
        "Time\tType\tTrial\tB POR X [px]\tB POR Y [px]\tFrame\tAux1\tB Event Info\n",
        lambda t, x, y: f"{t * 1e6:.0f}\tSMP\t1\t{x * 1280:.2f}\t{y * 960:.2f}\t{t * 24:.0f}\t\tFixation\n",
    ),
    "neon-csv": (
        "gaze.csv",
        "section id,recording id,timestamp [ns],gaze x [px],gaze y [px],worn,fixation id,blink id,az,el\n",
        lambda t, x, y: f"{_ID},{_ID},{(1.7e9 + t) * 1e9:.0f},{x * 1600:.3f},{y * 1200:.3f},1.0,1,,{x},{y}\n",
    ),
    "core": ("gaze.pldata", "", _core),
    "tobii-3": (
        "gazedata.gz",
        "",
        lambda t, x, y: (
            f'{{"type":"gaze","timestamp":{t},"data":{{"gaze2d":[{x},{y}],"eyeleft":{_EYE},"eyeright":{_EYE}}}}}\n'
        ),
    ),
}


@click.command()
@click.option("--hours", type=float, multiple=True, default=(1, 8))
@click.argument("formats", type=click.Choice(list(FORMATS)), nargs=-1)
def main(hours: tuple[float, ...], formats: tuple[str, ...]) -> None:
    rows = []
    for name in formats or FORMATS:
        for length in hours:
            with (
                tempfile.TemporaryDirectory() as scratch,
                multiprocessing.get_context("spawn").Pool(1) as pool,
            ):
                cpu_s, peak_mb = pool.apply(_read, [_write(Path(scratch), name, length)])
            rows.append((name, length, round(cpu_s / length, 1), 2, round(peak_mb)))
    columns = "Format", "Hours", "CPU s an hour", "Target", "Peak MB"
    table(f"Reading {RATE_HZ} Hz gaze into degrees (simulated)", columns, rows)


def _samples(hours: float) -> Iterator[Sample]:
    rng = np.random.default_rng(0)
    for second in range(round(hours * 3600)):
        yield from np.c_[second + np.arange(RATE_HZ) / RATE_HZ, rng.normal(0.5, 0.1, (RATE_HZ, 2))].tolist()


def _write(folder: Path, name: str, hours: float) -> Path:
    file, head, row = FORMATS[name]
    path = folder / file
    with gzip.open(path, "wb", 1) if path.suffix == ".gz" else path.open("wb") as stream:
        stream.write(head.encode())
        rows = (row(*sample) for sample in _samples(hours))
        stream.writelines(each.encode() if isinstance(each, str) else each for each in rows)
    return path


def _read(path: Path) -> tuple[float, float]:
    began_s = time.process_time()
    with open_recording(path) as recording:
        for _ in recording.gaze():
            pass
    return time.process_time() - began_s, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


if __name__ == "__main__":
    main()
