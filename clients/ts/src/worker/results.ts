// What an attempt reports: its result, which may become an artifact, and its usage.

import type { Client } from "../client.js";
import { isRefusal, messageOf } from "../errors.js";
import type { CompleteRequest, UsageInit } from "../gen/models.js";
import { UsageSchema } from "../gen/soma/v1/accounts_pb.js";
import { label, MAX_BODY, within } from "../limits.js";
import { encode } from "../wire/binary.js";
import { parse, stringify } from "../wire/json.js";
import { Fail } from "./ends.js";

const PREVIEW_BYTES = 400;
const FILE_MEMBERS = ["name", "media_type", "artifact", "base64", "url"];
const REF = /^sha256:[0-9a-f]{64}$/;
const MAX_USD = 1e9;
const MAX_USAGE = 1e12;
const MAX_MODEL = 128;

/** Records a result. It throws `Fail` if that was not stored, a final one if it is itself at fault. */
export async function record(hub: Client, request: CompleteRequest): Promise<void> {
  try {
    const bytes =
      request.result instanceof Uint8Array ? request.result : await unlessLarge(hub, request);
    if (!bytes) return;
    const artifact = await hub.putArtifact(bytes);
    const preview = new TextDecoder()
      .decode(bytes.subarray(0, PREVIEW_BYTES))
      .replaceAll("\uFFFD", "");
    const result = { artifact, size: bytes.length, preview };
    await hub.complete({ ...request, result, artifacts: [artifact] });
  } catch (error) {
    if (!isRefusal(error) || ["lease_lost", "wrong_state"].includes(error.code)) throw error;
    const final = ["invalid", "too_large"].includes(error.code);
    throw new Fail(`its result was not recorded: ${error.message}`, { final });
  }
}

/** Completes with a JSON result, or else resolves to the bytes to store in its place. */
async function unlessLarge(hub: Client, request: CompleteRequest): Promise<Buffer | undefined> {
  const spelt = stringify(request.result, "result");
  // A copy is sent, so that a repeat and the receipt have the same value.
  const result = parse(spelt) as { text?: unknown; files?: unknown } | null;
  try {
    if (spelt.length <= MAX_BODY)
      return void (await hub.complete({ ...request, result, artifacts: refsIn(result) }));
  } catch (error) {
    if (!isRefusal(error, "too_large")) throw error;
  }
  const onlyText = result && Object.keys(result).length === 1 && result.text;
  return Buffer.from(typeof onlyText === "string" ? onlyText : spelt);
}

/** The artifacts that a result names as `{ text, data, files }`, which its sender may then read. */
function refsIn(result: { files?: unknown } | null): string[] | undefined {
  const names = (value: object, allowed: string[]) =>
    Object.keys(value).every((name) => allowed.includes(name));
  if (!Array.isArray(result?.files) || !names(result, ["text", "data", "files"])) return undefined;
  if (!result.files.every((file) => file && names(file, FILE_MEMBERS))) return undefined;
  return [...new Set(result.files.map((file) => file.artifact).filter((ref) => REF.test(ref)))];
}

/** The valid members of `usage`, so that a bad one costs neither the rest nor the result. */
export function reportable(usage: UsageInit, warn: (why: string) => void): UsageInit | undefined {
  let kept: UsageInit | undefined;
  for (const [name, given] of Object.entries(usage ?? {})) {
    if (given === undefined || given === null) continue;
    // All but time and money is counted in whole units, and an estimate is often a fraction.
    const isCount = typeof given === "number" && name !== "cpuSeconds" && name !== "costUsd";
    const amount = isCount ? Math.ceil(given) : given;
    try {
      encode(UsageSchema, { [name]: amount });
      if (name === "model") label(name, given, MAX_MODEL);
      else within(name, given, 0, name === "costUsd" ? MAX_USD : MAX_USAGE);
      kept = { ...kept, [name]: amount };
    } catch (error) {
      warn(`part of its usage is left out: ${messageOf(error)}`);
    }
  }
  return kept;
}
