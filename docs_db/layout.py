"""Word boxes become lines of words, in reading order."""

from dataclasses import replace
from statistics import median_high

from docs_db.arrays import Floats
from docs_db.boxes import Boxes, levelling
from docs_db.columns import rows_in_order
from docs_db.page import Line, Word
from docs_db.script import is_right_to_left, is_word, spelled_out

TOUCHING_EM = 0.12  # the tightest word space is about 0.17
OVERPRINT_EM = 0.2  # false bold and shadows are shifted by less, and no letter is as narrow


def lines_of(boxes: Boxes, angle_rad: float) -> list[Line]:
    """The lines that hold a word, on the page as it was before it was turned level by `angle_rad`."""
    mirrored = is_right_to_left("".join(boxes.text))
    ordered = replace(boxes, left=-boxes.right, right=-boxes.left) if mirrored else boxes
    turn = levelling(angle_rad)
    lines = (_line(boxes[row], turn) for row in rows_in_order(ordered))
    return [line for line in lines if line.words]


def _line(row: Boxes, turn: Floats) -> Line:
    right_to_left = is_right_to_left("".join(row.text))
    sign = -1 if right_to_left else 1
    if right_to_left:
        row = replace(row, left=-row.right, right=-row.left)
    row = row[row.left.argsort(kind="stable")]
    size, middle = median_high(row.size.tolist()), median_high(row.middle.tolist())
    start, end = float(row.left[0]), float(row.right.max())
    words: list[Word] = []
    for text, left, right in _whole_words(row, size):
        if is_word(text, opens_line=not words):
            words.append(Word(spelled_out(text), left - start, right - start))
    (x0, y0), (x1, y1) = ([[sign * start, middle], [sign * end, middle]] @ turn.T).tolist()
    return Line((x0, y0), (x1, y1), size, tuple(words), right_to_left)


def _whole_words(row: Boxes, em: float) -> list[tuple[str, float, float]]:
    """Joins what pdfium parts at a superscript or an accent, and drops what is printed twice."""
    words: list[tuple[str, float, float]] = []
    last_text, last_left, ended = "", -float("inf"), True
    columns = (row.text, row.left, row.right, row.spaced)
    for text, left, right, spaced in zip(*(column.tolist() for column in columns), strict=True):
        if text == last_text and left - last_left < OVERPRINT_EM * em:
            continue
        if not ended and left - words[-1][2] < TOUCHING_EM * em:
            before, start, end = words.pop()
            words.append((before + text, start, max(end, right)))
        else:
            words.append((text, left, right))
        last_text, last_left, ended = text, left, spaced
    return words
