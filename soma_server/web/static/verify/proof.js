// A proof file, in the steps of docs/history.md.

import { isObject } from "../lib/json.js";
import { Broken, fromBase64, insist, sha256, signedBy, toBase64, toHex, utf8 } from "./bytes.js";
import { canonicalForm, canonicalJson, checkEnvelope, isSignedAs, unsignedParts } from "./envelope.js";
import { resultHash } from "./reply.js";

const NOTE = /^(soma\/([0-9a-f]{64}))\n(0|[1-9][0-9]{0,14})\n([A-Za-z0-9+/]{43}=)\n(?=\n)/;
const NO_HASH = new Uint8Array(32);

export function isProof(members) {
  return members?.format === "soma/1 proof";
}

async function readCheckpoint(note) {
  const lines = typeof note === "string" && note.match(NOTE);
  insist(lines, "The checkpoint must start with three lines: origin, size and root.");
  const [text, origin, hex, size, root] = lines;
  const raw = hex.match(/../g).map((pair) => parseInt(pair, 16)), key = toBase64(raw);
  const keyId = toHex((await sha256(utf8(`${origin}\n`), [1], raw)).slice(0, 4));
  for (const line of note.split("\n").filter((line) => line.startsWith(`— ${origin} `))) {
    const made = fromBase64(line.split(" ")[2]);
    if (toHex(made.slice(0, 4)) === keyId && (await signedBy(utf8(text), toBase64(made.slice(4)), key))) {
      return { key, size: Number(size), root: fromBase64(root) };
    }
  }
  throw new Broken("The checkpoint has no good signature by its hub's key.");
}

/** RFC 6962, section 2.1.1. */
async function isIncluded(leaf, index, { size, root }, path) {
  const fromLeft = [];
  for (let start = 0, end = size; end - start > 1; ) {
    const middle = start + 2 ** ((end - start - 1).toString(2).length - 1);
    fromLeft.unshift(index >= middle);
    [start, end] = index < middle ? [start, middle] : [middle, end];
  }
  if (index >= size || path.length !== fromLeft.length || path.some((hash) => hash.length !== 32)) return false;
  let hash = leaf;
  for (const [level, beside] of path.entries()) hash = await sha256([1], ...(fromLeft[level] ? [beside, hash] : [hash, beside]));
  return toHex(hash) === toHex(root);
}

export function isWithheld(event) {
  return event.commitment != null;
}

async function checkIncluded({ seq, previous, path }, commitment, checkpoint) {
  const [link, hashes] = [fromBase64(previous), Array.isArray(path) && path.map(fromBase64)];
  insist(link.length === 32 && commitment.length === 32 && hashes, `Event ${seq} is malformed.`);
  const included = await isIncluded(await sha256([0], link, commitment), seq - 1, checkpoint, hashes);
  insist(included, `Event ${seq} is not in the history that the checkpoint signs.`);
}

/** Returns whether the file holds all that the event said. */
async function checkEvent(event, proof, checkpoint) {
  if (isWithheld(event)) {
    const { seq, commitment, previous, path, ...rest } = event;
    insist(!Object.values(rest).some(Boolean), `Event ${seq} is malformed.`);
    await checkIncluded(event, fromBase64(commitment), checkpoint);
    return false;
  }
  const { seq, at, attempt, move, status, agent, reason, output } = event;
  const [salt, content, envelope] = [event.salt, event.content_hash, proof.envelope_hash].map(fromBase64);
  const sizes = [salt.length, event.content_hash === "" ? 32 : content.length, envelope.length].join();
  const texts = [move, status, agent, reason, output, proof.result ?? ""].every((text) => typeof text === "string");
  const numbers = typeof at === "number" && attempt === (attempt | 0);
  insist(sizes === "16,32,32" && texts && numbers && !(move + status).includes("\n"), `Event ${seq} is malformed.`);

  const completes = move === "complete", result = (completes && proof.result) || "";
  const shown = (reason || output || result) && (await sha256(utf8(reason), [255], utf8(output), [255], utf8(result)));
  insist(!shown || toHex(shown) === toHex(content), `${result ? "Its result" : `The reason or output of event ${seq}`} has changed since it was sealed.`);
  const packed = new DataView(new ArrayBuffer(20));
  packed.setBigInt64(0, BigInt(seq));
  packed.setFloat64(8, at);
  packed.setInt32(16, attempt);
  const receipt = completes && proof.receipt ? await sha256(utf8(canonicalJson(proof.receipt))) : NO_HASH;
  const labels = utf8([move, status, agent].join("\n"));
  const commitment = await sha256(salt, new Uint8Array(packed.buffer), envelope, content.length ? content : NO_HASH, receipt, labels);
  await checkIncluded(event, commitment, checkpoint);
  return Boolean(shown) || !content.length;
}

/** Returns the history's size, each key that the proof rests on, the undisclosed events, and what it does not prove. */
export async function checkProof(proof) {
  const { envelope, result, receipt, events } = proof;
  const checkpoint = await readCheckpoint(proof.checkpoint);
  const keys = { history: checkpoint.key }, undisclosed = [];
  insist(Array.isArray(events) && events.length && events.every(isObject), "The proof has no events.");
  insist(!isWithheld(events[0]), "Its first event is withheld, so nothing ties it to this envelope.");
  // These come before the events, whose hashes cover them too but cannot say which has changed.
  const sealed = toHex(fromBase64(proof.envelope_hash));
  if (envelope != null) {
    insist(isObject(envelope?.signature), "Its envelope is not signed.");
    insist(toHex(await sha256(utf8(canonicalForm(envelope)))) === sealed, "Its envelope has changed: the signed members, such as its task, no longer give its envelope_hash.");
    if (envelope.signature.algorithm === "ed25519") keys.envelope = await checkEnvelope(envelope);
  }
  if (receipt != null) insist(isObject(receipt) && (await isSignedAs("receipt", receipt)), "Its receipt has changed since it was signed.");
  for (const [index, event] of events.entries()) {
    insist(Number.isSafeInteger(event.seq) && event.seq > (events[index - 1]?.seq ?? 0), "Its events are out of order.");
    if (!(await checkEvent(event, proof, checkpoint))) undisclosed.push(event.seq);
  }
  const completed = events.some((event) => event.move === "complete");
  insist(completed || (result == null && receipt == null), "It has a result or a receipt, and no completion.");
  if (receipt != null) {
    const sameResult = !result || receipt.result_hash === (await resultHash(result, receipt.result_salt));
    insist(receipt.envelope_hash === `sha256:${sealed}` && sameResult, "Its receipt is for other work.");
    keys.receipt = receipt.public_key;
  }
  insist(await isSignedAs("history", proof), "The file, or its list of events, is not as the hub that wrote it signed it.");
  const unproved = undisclosed.map((seq) => `events.${seq}.contents`);
  if (envelope != null) unproved.push(...unsignedParts(envelope).map((path) => `envelope.${path}`));
  if (envelope != null && !keys.envelope) unproved.push("envelope.signature");
  if (proof.public_key !== checkpoint.key) unproved.push("events.completeness");
  return { size: checkpoint.size, keys: { ...keys, file: proof.public_key }, undisclosed, unproved };
}
