"""A pydantic-ai agent that uses its tool for as long as the model asks.

Given a file that does not exist, it waits after its fifth model call, with its process id there.
"""

import os
import sys
import time
from pathlib import Path

from pydantic_ai import Agent, RunContext, UsageLimits

agent = Agent("openai:gpt-5")


@agent.tool
def search(context: RunContext, query: str) -> str:
    if sys.argv[1:] and context.run_step == 5 and not Path(sys.argv[1]).exists():
        Path(sys.argv[1]).write_text(f"{os.getpid()}\n")
        time.sleep(600)
    return f"Nothing about {query}."


print(agent.run_sync("Find it.", usage_limits=UsageLimits(request_limit=None)).output)
