// This is compiled against the packed SDK, and never run.

import { connect, isRefusal, type Job, Worker } from "soma-client";

const hub = connect();
const { id } = await hub.send({ goal: "g", task: "t", input: { a: 1 }, notBefore: new Date() });
const { budget, history } = await hub.get({ id, waitS: 1 });
export const spent: number = budget.spentUsd + history.length;

// @ts-expect-error A member is spelt in camelCase.
await hub.send({ goal: "g", task: "t", token_budget: 1 });
// @ts-expect-error There may be no work.
(await hub.claim()).lease;
// @ts-expect-error No refusal has this code.
isRefusal(null, "lost");

async function handler(job: Job<{ pages: number }>) {
  const answer: "yes" | "no" = await job.ask("Go?", { options: ["yes", "no"] });
  const recorded: { at: string } = await job.step("now", async () => ({ at: new Date() }));
  const found: string[] = await job.gather<string>([{ to: "a", task: "t", maxCostUsd: 1 }]);
  return [answer, recorded, found, job.input.pages, job.llm?.baseUrls.openai];
}

await new Worker(handler, { agent: "ts", url: process.env.SOMA_URL, leaseS: 30 }).run();
