// node lifecycle.js ERA URL, or node lifecycle.js ERA COMMAND ARGUMENT...
import assert from "node:assert/strict";
import { createInterface } from "node:readline";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const [era, target, ...args] = process.argv.slice(2);
const mode = era === "legacy" ? era : { pin: era };
const client = new Client({ name: "lifecycle", version: "1" }, { versionNegotiation: { mode } });
await client.connect(
  args.length
    ? new StdioClientTransport({ command: target, args, env: process.env })
    : new StreamableHTTPClientTransport(new URL(target)),
);

async function call(tool, members, options) {
  const result = await client.callTool({ name: `soma_${tool}`, arguments: members }, options);
  assert.deepEqual(JSON.parse(result.content[0].text), result.structuredContent);
  return result.structuredContent;
}

const { tools } = await client.listTools();
assert(tools.some((tool) => tool.name === "soma_send"));

// The test writes a line when this claim waits in the hub, and another when it has gone.
const lines = createInterface({ input: process.stdin });
const cue = lines[Symbol.asyncIterator]();
const escape = new AbortController();
const waiting = call("claim", { agent: "worker", wait_s: 40 }, { signal: escape.signal });
await cue.next();
escape.abort();
await assert.rejects(waiting);
await cue.next();
lines.close();

const { id } = await call("send", { goal: "ship 1.4", task: "review", to: "worker", input: { n: 1 } });
const { items } = await call("inbox", { agent: "worker" });
assert((await call("verify", { envelope_json: JSON.stringify(items[0].envelope) })).ok);
const { lease } = await call("claim", { id, agent: "worker" });
assert.equal((await call("claim", { id, agent: "worker" })).rule, "state");
await call("complete", { id, lease_token: lease.token, result: "approved" });
console.log(JSON.stringify((await call("wait", { id })).envelope));
await client.close();
