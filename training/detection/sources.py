"""The recorded gaze that the detectors may learn from."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path

from training.datasets.gaze import Task, gear2
from training.datasets.scanpaths import Trial, carr2022, fdbeye, osie
from wordometer.gaze.events import Fixations, Gaze

# Some of gear2's reading files begin or end with something else, which must not be learnt as reading.
UNSURE_FIRST_S, UNSURE_LAST_S = 10, 15


@dataclass(frozen=True, slots=True)
class Sources:
    tasks: list[Task]
    trials: list[Trial]
    viewings: list[Fixations]

    @classmethod
    def load(cls, data: Path) -> "Sources":
        return cls([*gear2(data)], carr2022(data) + fdbeye(data), osie(data))

    def without(self, people: Collection[str]) -> "Sources":
        tasks = [task for task in self.tasks if task.person not in people]
        return replace(
            self, tasks=tasks, trials=[trial for trial in self.trials if trial.reader not in people]
        )


def surely_labelled(task: Task) -> Gaze:
    """The part of a gear2 task that its label is true of."""
    time_s = task.gaze.time_s
    sure = (time_s > UNSURE_FIRST_S) & (time_s < task.seconds - UNSURE_LAST_S)
    return task.gaze[sure] if task.reading else task.gaze
