"""One loop that makes an agent of a function or a command."""

from soma_client.worker.command import Command
from soma_client.worker.job import Decline, Defer, Fail, Job
from soma_client.worker.loop import Worker
from soma_client.worker.waiting.children import ChildFailed

__all__ = ["ChildFailed", "Command", "Decline", "Defer", "Fail", "Job", "Worker"]
