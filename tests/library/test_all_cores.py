import subprocess
import sys

LEAVING_EARLY = """
from docs_db import workers
workers.cores = lambda: 2
for _ in range(10):
    results = workers.on_all_cores(bytes, [5_000_000] * 20)
    print(len(next(results)))
    results.close()
"""


def test_workers_stop_even_half_way_through_handing_over_a_result():
    printed = subprocess.check_output([sys.executable, "-c", LEAVING_EARLY], text=True, timeout=30)
    assert printed.split() == ["5000000"] * 10
