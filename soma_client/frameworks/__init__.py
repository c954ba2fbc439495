"""Makes a worker's handler of an agent that was written in a framework.

Each framework has a module here, and an extra of the same name.
"""

from soma_client.frameworks.current import current_job, recorded

__all__ = ["current_job", "recorded"]
