"""A pydantic-ai agent as the worker `researcher`."""

from pydantic_ai import Agent

from soma_client.frameworks import recorded
from soma_client.frameworks.pydantic_ai import handler
from soma_client.worker import Worker

# The worker has no provider's key, so the model must not be set up before a job brings one.
agent = Agent("openai:gpt-5.4", instructions="Find the facts.", defer_model_check=True)


@agent.tool_plain
@recorded
def search(query: str) -> str:
    """Searches the notes."""
    return f"The made-up queue Swift is the fastest, and nothing more is known about {query}."


if __name__ == "__main__":
    Worker(handler(agent), "researcher", concurrency=4).run()
