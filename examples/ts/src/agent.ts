// Waits for one envelope, verifies it, and passes its work on under a signature of its own.

import { generateKeyPairSync } from "node:crypto";
import { create } from "@bufbuild/protobuf";
import { createClient } from "@connectrpc/connect";
import { createGrpcTransport } from "@connectrpc/connect-node";
import { EnvelopeSchema, HubService } from "soma-protocol";
import { sign, verify } from "./signing.js";

async function relay(address: string, agent: string, next: string): Promise<void> {
  const hub = createClient(HubService, createGrpcTransport({ baseUrl: `http://${address}` }));

  const subscription = new AbortController();
  let id: string | undefined;
  for await (const { items } of hub.inbox({ agent }, { signal: subscription.signal })) {
    if ((id = items[0]?.envelope?.id)) break;
  }
  subscription.abort();

  const { envelope: received, lease } = await hub.claim({ agent, id });
  if (!received || !verify(received)) throw new Error("the signature does not verify");

  const { goal, task, input, tokenBudget } = received;
  const work = { goal, task, input, tokenBudget };
  const envelope = create(EnvelopeSchema, { ...work, sender: agent, to: next });
  sign(envelope, generateKeyPairSync("ed25519").privateKey);
  const sent = await hub.send({ envelope });

  const result = JSON.stringify({ verified: received.signature?.publicKey, sent: sent.id });
  await hub.complete({ id, result, leaseToken: lease?.token });
  console.log(result);
}

try {
  if (process.argv.length !== 5) throw new Error("usage: agent HOST:PORT NAME NEXT");
  await relay(process.argv[2], process.argv[3], process.argv[4]);
} catch (error) {
  console.error((error as Error).message);
  process.exit(1);
}
