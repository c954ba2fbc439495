// Lifecycles on the TypeScript SDK. With a key the sender signs and the hub verifies. Without one,
// the hub signs and the worker verifies.

import assert from "node:assert";
import { connect, Key, verify, Worker } from "../../clients/ts/dist/index.js";
import { Ends, measure, work } from "./rounds.js";

const hub = connect({ url: work.address, key: work.signs ? new Key() : undefined });
const agent = `${work.job.to}-${work.nonce}`;
const job = { ...work.job, to: agent };

function resultOf({ envelope }) {
  assert(work.signs || verify(envelope));
  return work.result;
}

if (work.by === "worker") {
  const ends = new Ends();
  const options = { url: work.address, agent, concurrency: work.callers, onDone: ends.reached };
  const worker = new Worker(resultOf, options);
  const serving = worker.serve();
  await measure(() => ends.of((id) => hub.send({ ...job, id })));
  await Promise.all([worker.stop(), serving]);
} else {
  // Two round trips: each caller holds a job, sends one, and completes and claims in one.
  const held = [];
  for (let caller = 0; caller < work.callers; caller++) {
    await hub.send(job);
    held.push(await hub.claim({ agent }));
  }
  await measure(async (caller) => {
    await hub.send(job);
    const claim = held[caller];
    const done = hub.holding(claim).complete({ id: claim.envelope.id, result: resultOf(claim) });
    [, held[caller]] = await Promise.all([done, hub.claim({ agent })]);
  });
}
