"""An agent of the OpenAI Agents SDK as the worker `critic`."""

from agents import Agent, set_tracing_disabled

from soma_client.frameworks.openai_agents import handler
from soma_client.worker import Worker

# The SDK sends its traces to OpenAI, which takes a key that the worker does not have.
set_tracing_disabled(True)
agent = Agent(name="critic", model="gpt-5.4", instructions="Say what the evidence does not show.")

if __name__ == "__main__":
    Worker(handler(agent), "critic", concurrency=4).run()
