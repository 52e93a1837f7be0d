"""The hash table, as a few sorted arrays. An entry is one number: a key, a page's slot and a blob."""

from collections.abc import Iterable

import numpy as np

from docs_db.arrays import Ints
from docs_db.llah.features import BLOB_BITS, Features
from docs_db.llah.keys import KEY_BITS

_PLACE_BITS = 64 - KEY_BITS
SLOTS = 1 << (_PLACE_BITS - BLOB_BITS)

# A key with more entries says little, but is cut short and not dropped, so that repeated pages are still found.
_ENTRIES_A_KEY = 24
_GROWTH = 4  # each run is this many times longer than the next, so there are few
_LONGEST_RUN = 8_000_000  # 64 MB, which bounds the time and memory of a merge


def run_of(pages: Iterable[Features], first_slot: int) -> Ints:
    parts = [
        page.keys.astype("<u8") << _PLACE_BITS | slot << BLOB_BITS | page.centres.astype("<u8")
        for slot, page in enumerate(pages, first_slot)
    ]
    return np.sort(np.concatenate([np.empty(0, "<u8"), *parts]))


def slots_of(entries: Ints) -> Ints:
    return (entries >> BLOB_BITS & SLOTS - 1).astype(int)


def merged(runs: list[Ints]) -> Ints:
    run = np.concatenate(runs)
    run.sort(kind="stable")  # which merges sorted parts in linear time
    return run


def count_to_merge(lengths: list[int], new_length: int) -> int:
    """How many of the last runs to merge with a new one.

    >>> count_to_merge([9000, 500, 100], 50)
    2
    """
    for count, length in enumerate(reversed(lengths)):
        if length > _GROWTH * new_length or length + new_length > _LONGEST_RUN:
            return count
        new_length += length
    return len(lengths)


def look_up(runs: Iterable[Ints], keys: Ints) -> tuple[Ints, Ints, Ints]:
    """For every entry under any of the keys: which key, the page's slot, and the blob."""
    order = np.argsort(keys)  # a search in rising order finds more of its path in the cache
    rising = keys[order]
    which, found = [np.empty(0, int)], [np.empty(0, np.uint64)]
    for run in runs:
        starts = run.searchsorted(rising << _PLACE_BITS)
        present = np.flatnonzero(run.take(starts, mode="clip") >> _PLACE_BITS == rising)
        places = starts[present, None] + np.arange(_ENTRIES_A_KEY)
        entries = run.take(places, mode="clip")
        row, column = np.nonzero((entries >> _PLACE_BITS == rising[present, None]) & (places < len(run)))
        which.append(order[present[row]])
        found.append(entries[row, column])
    entries = np.concatenate(found)
    return np.concatenate(which), slots_of(entries), (entries & (1 << BLOB_BITS) - 1).astype(int)
