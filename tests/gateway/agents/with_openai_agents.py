"""An agent of the OpenAI Agents SDK that uses its tool for as long as the model asks."""

from agents import Agent, Runner, function_tool, set_tracing_disabled


@function_tool
def search(query: str) -> str:
    return f"Nothing about {query}."


set_tracing_disabled(True)
Runner.run_sync(Agent(name="finder", model="gpt-5", tools=[search]), "Find it.", max_turns=1000)
