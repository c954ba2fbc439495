// Waits for one envelope, verifies it, and passes its work on under a signature of its own.

import { connect, Key, sign, verify } from "soma-client";

async function relay(url: string, agent: string, next: string): Promise<void> {
  const hub = connect({ url, agent });
  const { value: item } = await hub.inbox().next();

  const claim = await hub.claim({ id: item.envelope.id });
  if (!claim || !verify(claim.envelope)) throw new Error("the signature does not verify");

  const { id, goal, task, input, signature } = claim.envelope;
  const sent = await hub.send(sign({ goal, task, input, sender: agent, to: next }, new Key()));

  const result = { verified: signature.publicKey, sent: sent.id };
  await hub.holding(claim).complete({ id, result });
  console.log(JSON.stringify(result));
}

try {
  if (process.argv.length !== 5) throw new Error("usage: agent HOST:PORT NAME NEXT");
  await relay(process.argv[2], process.argv[3], process.argv[4]);
} catch (error) {
  console.error((error as Error).message);
  process.exit(1);
}
