// What both sides share: the job, and a round of callers that each repeat one lifecycle.

import { createInterface } from "node:readline";

export const work = JSON.parse(process.argv[2]);
// The compiler has seen the hot code by then.
const WARM_UP_S = 1.5;

async function round(lifecycle, seconds) {
  const latencies = [];
  const start = performance.now();
  const repeat = async (_, caller) => {
    for (let before = start; before < start + 1000 * seconds; before = performance.now()) {
      await lifecycle(caller);
      latencies.push((performance.now() - before) / 1000);
    }
  };
  await Promise.all(Array.from({ length: work.callers }, repeat));
  return { rate: (1000 * latencies.length) / (performance.now() - start), latencies };
}

/** Prints a round for each line of input, which is its length in seconds. */
export async function measure(lifecycle) {
  await round(lifecycle, WARM_UP_S);
  for await (const seconds of createInterface({ input: process.stdin })) {
    console.log(JSON.stringify(await round(lifecycle, Number(seconds))));
  }
}

/** Lets a caller wait until a worker in the same process has stored a job's result. */
export class Ends {
  #waiting = new Map();
  #count = 0;

  async of(send) {
    const id = `${process.pid}-${work.nonce}-${this.#count++}`;
    await Promise.all([new Promise((resolve) => this.#waiting.set(id, resolve)), send(id)]);
  }

  reached = ({ id }) => {
    this.#waiting.get(id)();
    this.#waiting.delete(id);
  };
}
