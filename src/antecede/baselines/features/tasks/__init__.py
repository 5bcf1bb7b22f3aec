"""The tasks, each of which defines its potential anaphors and their candidates."""

from antecede.baselines.features.tasks.base import Task
from antecede.baselines.features.tasks.identity import IdentityTask
from antecede.baselines.features.tasks.links import ConnectiveTask, EllipsisTask, SenseTask

TASKS: dict[str, type[Task]] = {
    task.name: task for task in (IdentityTask, SenseTask, EllipsisTask, ConnectiveTask)
}
