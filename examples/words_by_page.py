"""python examples/words_by_page.py BOOK.pdf RECORDING"""

import sys
import tempfile
from pathlib import Path

from wordometer.api import Home, count_recording, register

with tempfile.TemporaryDirectory() as scratch:
    home = Home(Path(scratch))  # Home.of_user() has the books that you registered
    register(home, Path(sys.argv[1]))
    for page in count_recording(home, Path(sys.argv[2])).pages:
        print(page.document, page.page, page.words)
