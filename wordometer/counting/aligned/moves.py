"""How likely each way of reaching the next fixation is.

A reader has a home line, the one being read. The eyes are on it, or glance aside at another
line, or stray off the text for one fixation, or are away: not reading at all.
"""

from dataclasses import dataclass

import numpy as np

from wordometer.arrays import Columns, Floats, Ints
from wordometer.counting.aligned.error import Errors
from wordometer.counting.aligned.habits import Habits
from wordometer.counting.aligned.trace import INTERRUPTION_S, Trace

HOME, ASIDE, STRAY, AWAY, INTERRUPTED = range(5)
NO_LINE = -1

# The public scanpaths hold neither jumps nor pauses, so these chances are set, not fitted.
JUMP = 0.003  # rereading or skipping, about once a page
JUMP_LINES = 4  # how far that usually goes
PAGE_TOP = 0.25  # the share of first visits that start at the first word
PASS_OVER, PASS_OVER_STEPS = 0.4, 0.8  # a line of a word or two may get no fixation
STEPS_PER_S = 2.5  # the pace of reading, regressions included
UNSEEN_S = 5.0  # words are not filled in over a longer loss of data

EDGE_STEPS = 0.15  # how sharply fixations end at the ends of a line
BEYOND_EDGE = 0.003


@dataclass(frozen=True, slots=True)
class Guesses(Columns):
    """Guesses (k,) at the reader's state after a fixation.

    `place` is the last fixation on the home line and `reach` the furthest, in steps from its
    start, with the tracker's error still in them.
    """

    weight: Floats
    mode: Ints
    home: Ints
    line: Ints
    place: Floats
    reach: Floats


@dataclass(frozen=True, slots=True)
class Moves:
    """Densities, for each step along a line, from k guesses to m lines: each (k, m).

    `flow` is reading on, `jump` starting afresh and `glance` looking aside. `leave` (k,) is
    the chance of looking at no line.
    """

    flow: Floats
    jump: Floats
    glance: Floats
    leave: Floats


def chances(habits: Habits) -> Floats:
    """For each mode, the chances of going home, jumping, glancing, lingering aside and leaving."""
    table = np.array(
        [
            [0, JUMP, habits.glance, 0, habits.stray],
            [0, 0.01, 0.05, habits.linger, 0.03],
            [0, 0.03, 0.03, 0, 0.4],
            [0, 0.02, 0, 0, 0.96],
            [0, 0.2, 0.01, 0, 0.4],
        ]
    )
    table[:, 0] = 1 - table.sum(axis=1)
    return table


def sweep_chance(habits: Habits, length: Floats, place: Floats, reach: Floats) -> Floats:
    """That the next saccade leaves a line of this length for the next line. All are in steps."""
    bias, per_unread, per_back = habits.sweep_odds
    log_odds = bias + per_unread * np.maximum(length - reach, 0) + per_back * np.minimum(reach - place, 2)
    return _logistic(log_odds)


def moves(
    trace: Trace, t: int, guesses: Guesses, errors: Errors, lines: Ints, along: Floats, table: Floats
) -> Moves:
    """To fixation `t`, which lies `along` (m,) steps from the start of each of `lines`."""
    layout, habits, step_mm = trace.layout, trace.habits, trace.step_mm
    steps_per_deg = trace.visit.mm_per_deg[t] / step_mm
    gap_s, home = trace.gap_s[t], guesses.home
    mode = guesses.mode if gap_s <= INTERRUPTION_S else np.full(len(home), INTERRUPTED)
    go_home, jump, glance, linger, leave = table[mode].T
    begun = home != NO_LINE
    go_home, glance = go_home * begun, glance * begun

    shift = errors.along * steps_per_deg
    blur = errors.along_variance * steps_per_deg**2
    true = along - shift[:, None]
    length = layout.length_mm[lines] / step_mm
    edge = np.sqrt(EDGE_STEPS**2 + blur / 3)[:, None]
    inside = (
        _logistic((true + 2 * EDGE_STEPS) / edge) * _logistic((length + EDGE_STEPS - true) / edge)
        + BEYOND_EDGE
    )
    anywhere = inside / np.maximum(length, 2)
    landing = habits.landing.density(true, blur[:, None])

    point_mm = trace.visit.page_mm[t]
    saccade = layout.along_mm(point_mm, home) / step_mm - guesses.place
    forward = (point_mm - trace.visit.page_mm[max(t - 1, 0)]) @ layout.forward[lines].T / step_mm
    at_home = lines == home[:, None]
    on_course = np.where(mode == HOME, 1, 0.6)[:, None]
    back_home = habits.saccade.density(saccade, np.where(mode == HOME, 0, 0.3))[:, None]
    stay = at_home * (on_course * back_home * inside + (1 - on_course) * (anywhere + landing) / 2)

    between = (layout.text_mm[lines] - layout.text_mm[home + 1][:, None]) / step_mm
    following = lines == home[:, None] + 1
    next_line = np.where(following, 1, PASS_OVER * np.exp(-np.abs(between) / PASS_OVER_STEPS) * (between > 0))
    sweep = sweep_chance(
        habits, layout.length_mm[home] / step_mm, guesses.place - shift, guesses.reach - shift
    )[:, None]
    flow = go_home[:, None] * ((1 - sweep) * stay + sweep * next_line * landing)
    if 0.1 < gap_s < UNSEEN_S:
        progress = (
            (layout.text_mm[lines] - layout.text_mm[home][:, None]) / step_mm + along - guesses.place[:, None]
        )
        unseen = min(gap_s - 0.1, 0.4) * (guesses.mode == HOME)[:, None]
        expected, spread = 0.5 + gap_s * STEPS_PER_S, 0.7 + 0.5 * gap_s * STEPS_PER_S
        carried_on = (
            np.exp(-0.5 * ((progress - expected) / spread) ** 2)
            / (2.5 * spread)
            * inside
            * (lines >= home[:, None])
        )
        flow = (1 - unseen) * flow + unseen * go_home[:, None] * carried_on

    rows = np.abs(layout.across_mm(point_mm, lines) - layout.across_mm(point_mm, home)[:, None]) / (
        1.3 * layout.height_mm[lines]
    )
    any_line = 1 / len(layout.length_mm)
    nearby = 0.2 * following + 0.6 / (np.pi * JUMP_LINES * (1 + (rows / JUMP_LINES) ** 2)) + 0.2 * any_line
    afresh = np.where(begun[:, None], nearby, any_line) * (0.7 * landing + 0.3 * anywhere)
    afresh += PAGE_TOP * (lines == 0) * landing * ~begun[:, None]

    onward = habits.saccade.density(forward)
    aside = glance[:, None] * 0.3 / np.maximum(rows, 1) ** 2 * (0.5 * onward * inside + 0.5 * anywhere)
    aside = np.where(lines == guesses.line[:, None], linger[:, None] * onward * inside, aside) * ~at_home
    return Moves(flow, jump[:, None] * afresh, aside, leave)


def _logistic(x: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(x / 2)
