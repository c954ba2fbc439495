// For each line of input, an Envelope in base64, prints whether it verifies and its canonical form.

import { createInterface } from "node:readline";
import { canonical, envelopeFromBinary, verify } from "soma-client";

for await (const line of createInterface({ input: process.stdin })) {
  const envelope = envelopeFromBinary(Buffer.from(line, "base64"));
  console.log(`${verify(envelope)} ${canonical(envelope)}`);
}
