"""python examples/fixations_while_reading.py RECORDING"""

import sys
from pathlib import Path

from wordometer.api import Home, count_recording, read_fixations

recording = Path(sys.argv[1])
fixations = read_fixations(recording)
for start_s, end_s in count_recording(Home.of_user(), recording, video=False).tally.reading:
    inside = fixations[(fixations.start_s >= start_s) & (fixations.end_s <= end_s)]
    mean_ms = 1000 * (inside.end_s - inside.start_s).mean()
    print(f"{start_s:.1f} to {end_s:.1f} s: {len(inside)} fixations of {mean_ms:.0f} ms")
