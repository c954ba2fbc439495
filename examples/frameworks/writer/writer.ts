// The worker `writer`, in TypeScript. Node 22.18 or later runs this file as it is.
import OpenAI from "openai";
import { Fail, Worker } from "soma-client";

await new Worker(
  async (job) => {
    const baseURL = job.llm?.baseUrls.openai;
    if (!baseURL) throw new Fail("the hub has no provider named openai");
    const response = await new OpenAI({ baseURL, apiKey: job.llm?.key }).responses.create(
      { model: "gpt-5.4", instructions: "Write a short report.", input: job.text },
      { signal: job.signal },
    );
    return { text: response.output_text };
  },
  { agent: "writer", url: process.env.SOMA_URL, concurrency: 4 },
).run();
