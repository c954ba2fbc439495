"""One loop that makes an agent of a function or a command."""

from soma_client.worker.command import Command
from soma_client.worker.job import Decline, Fail, Job
from soma_client.worker.loop import Worker

__all__ = ["Command", "Decline", "Fail", "Job", "Worker"]
