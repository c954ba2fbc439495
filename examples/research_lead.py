"""A research lead splits one budget among three workers, and remembers what they found.

Each worker asks the hub before it pays for a page, and stops when its share runs out. Asked about
the same thing later, the lead finds the answer in its context, and spends nothing. Any of them may
be killed and started again: what a step or a child has done is not done, or paid for, again.
"""

import asyncio
import json
import os
import subprocess
import sys
import tempfile

from soma import Envelope, Mandate
from soma_client import aio
from soma_client.worker import Job, Worker

SERVE = [sys.executable, "-m", "soma_server.cli", "serve", "--json", "--port=0", "--grpc-port=0"]
PAGE_USD = 0.10
# What a paid search would return. These queues are made up.
PAGES = {
    "speed": ["The fastest queue is Swift, at 90,000 messages a second."],
    "safety": ["The queue that lost no message in a crash is Vault.", "Swift lost 12 in a crash."],
    "price": ["The cheapest queue is Thrift.", *(f"Thrift has plan {n}." for n in range(1, 9))],
}


async def research(job: Job[aio.Client]) -> list[str]:
    async def buy(page: str) -> str | None:
        if ((await job.hub.get(job.id)).budget.remaining_usd or 0) < PAGE_USD:
            return None
        await job.hub.spend(job.id, PAGE_USD, payee="search")
        return page

    found = []
    for page in PAGES[job.envelope.to]:
        if not (bought := await job.step("buy", buy, page)):
            break
        found.append(bought)
    return found


async def lead(job: Job[aio.Client]) -> str:
    def recall() -> list[str]:
        return [line for line in job.text.splitlines() if line.startswith("Fact")]

    # This is a step because a later run's context may hold what this run has remembered.
    if recalled := await job.step("recall", recall):
        return str(recalled[0])
    share = await job.step("share", lambda: (job.claim.budget.remaining_usd or 0) / len(PAGES))
    reports = await job.gather([(topic, f"compare {topic}") for topic in PAGES], max_cost_usd=share)
    for topic, found in zip(PAGES, reports, strict=True):
        await job.hub.remember(found, author=topic, request_id=f"{job.id}-{topic}")
    return f"heard from {len(reports)} workers"


async def ask(hub: aio.Client, question: str) -> None:
    job = Envelope("choose a queue", question, to="lead", context_query=question)
    job.mandate = Mandate(max_cost_usd=1.00, max_depth=1)
    await hub.send(job)
    print(question, (await hub.wait(job.id, timeout=60)).envelope.result)
    for node in (await hub.tree(job.id)).nodes:
        spent, limit = node.budget.spent_usd, node.budget.limit_usd
        print(f"{'  ' * (node.depth + 1)}{node.agent} spent ${spent:.2f} of ${limit:.2f}")


async def main(address: str) -> None:
    workers = [Worker(lead, "lead", address), *(Worker(research, name, address) for name in PAGES)]
    async with aio.connect(address) as hub, asyncio.TaskGroup() as tasks:
        for worker in workers:
            tasks.create_task(worker.serve())
        await ask(hub, "Which queue should we use?")
        await ask(hub, "Which queue is the cheapest?")
        for worker in workers:
            worker.stop()


if __name__ == "__main__":
    for setting in [name for name in os.environ if name.startswith("SOMA_")]:
        del os.environ[setting]
    with (
        tempfile.TemporaryDirectory() as home,
        subprocess.Popen(
            SERVE, env=os.environ | {"SOMA_HOME": home}, stdout=subprocess.PIPE
        ) as hub,
    ):
        try:
            assert hub.stdout is not None
            asyncio.run(main(json.loads(hub.stdout.readline())["grpc"]))
        finally:
            hub.terminate()
