// A Vercel AI SDK agent as a worker. Its model calls go through the hub, under the envelope's budget.

import { createOpenAI } from "@ai-sdk/openai";
import { generateText, stepCountIs, tool } from "ai";
import { Fail, type Job, Worker } from "soma-client";
import { z } from "zod";

async function write(job: Job) {
  if (!job.llm) throw new Fail("the hub has no provider; run `soma providers add openai`");
  const openai = createOpenAI({ baseURL: job.llm.baseUrls.openai, apiKey: job.llm.key });
  const { text } = await generateText({
    model: openai.chat("gpt-4o-mini"),
    prompt: job.text,
    maxOutputTokens: 1000,
    abortSignal: job.signal,
    stopWhen: stepCountIs(5),
    tools: {
      research: tool({
        description: "Has a researcher answer one question.",
        inputSchema: z.object({ question: z.string() }),
        execute: ({ question }) => job.call("researcher", question, { maxCostUsd: 0.1 }),
      }),
    },
  });
  return { text };
}

await new Worker(write, { agent: "writer", concurrency: 8 }).run();
