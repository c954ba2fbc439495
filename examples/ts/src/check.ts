// For each line of input, an Envelope in base64, prints whether it verifies and its canonical form.

import { createInterface } from "node:readline";
import { fromBinary } from "@bufbuild/protobuf";
import { EnvelopeSchema } from "soma-protocol";
import { canonical, verify } from "./signing.js";

for await (const line of createInterface({ input: process.stdin })) {
  const envelope = fromBinary(EnvelopeSchema, Buffer.from(line, "base64"));
  console.log(`${verify(envelope)} ${canonical(envelope)}`);
}
