"""Keeps text from people's files as text."""

import unicodedata

# Controls, lone surrogates (undecodable bytes in a file name), and line and paragraph separators.
_UNPRINTABLE = {"Cc", "Cs", "Zl", "Zp"}
_DIRECTION_OVERRIDES = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}


def plain(text: str) -> str:
    r"""One line that cannot steer a terminal.

    >>> plain("a\x1b[2J\nb")
    'a�[2J�b'
    """
    return "".join(
        "�"
        if unicodedata.category(c) in _UNPRINTABLE or unicodedata.bidirectional(c) in _DIRECTION_OVERRIDES
        else c
        for c in text
    )
