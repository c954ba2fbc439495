// An envelope's canonical form and signature, as section 2 of PROTOCOL.md gives them.

import { isObject } from "../lib/json.js";
import { Broken, fromBase64, signedBy, utf8 } from "./bytes.js";

const UNSIGNED = ["signature", "status", "routing", "result", "claimed_by", "claimed_at", "assigned_to"];
const DEFAULTS = {
  to: "*",
  sender: "anonymous",
  capability: [],
  token_budget: 2000,
  context_query: "",
  cold_refs: [],
  ttl_s: 3600,
  visibility: "private",
};

/** RFC 8785. */
export function canonicalJson(value) {
  if (Array.isArray(value)) return `[${value.map(canonicalJson)}]`;
  if (isObject(value)) return `{${Object.keys(value).sort().map((key) => `${JSON.stringify(key)}:${canonicalJson(value[key])}`)}}`;
  if (typeof value === "object" && value !== null) throw new Broken("An integer from 2^53 cannot be signed exactly.");
  return JSON.stringify(value);
}

export function keeping(members, keep) {
  return Object.fromEntries(Object.entries(members).filter(([name, value]) => keep(name, value)));
}

export function canonicalForm(envelope) {
  const members = { ...DEFAULTS, ...keeping(envelope, (name, value) => value !== null && !UNSIGNED.includes(name)) };
  if (isObject(members.mandate)) {
    members.mandate = keeping(members.mandate, (_, limit) => limit !== null && !(Array.isArray(limit) && !limit.length));
    if (!Object.keys(members.mandate).length) delete members.mandate;
  }
  return canonicalJson(members);
}

/** The names of the members that have a value, but for those in `except`. */
export function stated(members, ...except) {
  return Object.keys(members).filter((name) => members[name] !== null && !except.includes(name));
}

/** The paths in a signed envelope that its signature does not cover. */
export function unsignedParts(envelope) {
  const labels = stated(envelope.signature, "algorithm", "signature", "public_key").map((name) => `signature.${name}`);
  return [...stated(envelope, "signature").filter((name) => UNSIGNED.includes(name)), ...labels];
}

/** Whether a receipt or a file carries a signature, made for this purpose by the key that it names. */
export async function isSignedAs(purpose, members) {
  if ("purpose" in members) return false;
  const uncovered = ["signature", "public_key", ...(purpose === "receipt" ? ["result_salt"] : [])];
  const covered = keeping(members, (name) => !uncovered.includes(name));
  return signedBy(utf8(canonicalJson({ ...covered, purpose: `soma/1 ${purpose}` })), members.signature, members.public_key);
}

/** Two names fold alike here just when they do at the hub. Only `ı` has a capital that folds otherwise. */
export function folded(name) {
  const fold = (letter) => (letter === "ı" ? letter : letter.toLowerCase().toUpperCase().toLowerCase());
  const letters = [...name], isSeen = (letter) => !/[\p{White_Space}\x1c-\x1f]/u.test(letter);
  return letters.slice(letters.findIndex(isSeen), letters.findLastIndex(isSeen) + 1).map(fold).join("");
}

/** Returns the key that signed it. */
export async function checkEnvelope(envelope) {
  if (!isObject(envelope)) throw new Broken("An envelope is a JSON object.");
  if (!isObject(envelope.signature)) throw new Broken("The envelope is not signed.");
  const { algorithm, signature, public_key } = envelope.signature;
  if (typeof algorithm !== "string" || !algorithm) throw new Broken("Its signature names no algorithm.");
  if (algorithm !== "ed25519") throw new Error(`This page checks only ed25519, and the algorithm is ${JSON.stringify(algorithm)}. A hub that has its signer can check it, with: soma verify FILE`);
  if (fromBase64(signature).length !== 64 || fromBase64(public_key).length !== 32) {
    throw new Broken("It needs a 64-byte signature and a 32-byte public_key, in base64.");
  }
  if (!(await signedBy(utf8(canonicalForm(envelope)), signature, public_key))) {
    throw new Broken("The signature does not match the content, which changed after signing.");
  }
  return public_key;
}
