"""Aligns fixations to lines and words, and estimates the tracker's error on the way.

`moves` says how the eyes go through a text and `error` how a tracker misplaces them. `search`
finds the likely paths through both, and `passages` turns a path into words.
"""

from wordometer.counting.aligned.counter import count

__all__ = ["count"]
