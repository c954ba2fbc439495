// JSON text, written and read so that no value changes on the way.

import { randomUUID } from "node:crypto";
import canonicalize from "canonicalize";
import { invalid, isRefusal, messageOf } from "../errors.js";
import type { Json } from "../gen/models.js";

// A string with any colon after it, or a number.
const TOKENS = /"[^"\\]*(?:\\.[^"\\]*)*"(\s*:)?|-?\d[\d.eE+-]*/g;
// Text without this holds no integer from 2^53.
const MANY_DIGITS = /(?<![\d."])\d{16}/;

/** Reads JSON. An integer from 2^53, which a number would round, becomes a bigint. */
export function parse(text: string): Json {
  if (!MANY_DIGITS.test(text)) return JSON.parse(text);
  // Node 20 shows a reviver no source text, so the digits pass through it as a marked string.
  const mark = randomUUID();
  const marked = text.replace(TOKENS, (token) => (isLarge(token) ? `"${mark}${token}"` : token));
  return JSON.parse(marked, (_, item) =>
    typeof item === "string" && item.startsWith(mark) ? BigInt(item.slice(mark.length)) : item,
  );
}

function isLarge(token: string): boolean {
  return /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token));
}

/** Writes a value as a hub would, so that a receipt's hash is the same on every transport. */
export function stringify(value: unknown, name: string): string {
  // What JSON.stringify would spell otherwise passes through it as a marked string.
  let mark = "";
  const spelt = (digits: string) => {
    mark ||= randomUUID();
    return mark + digits;
  };
  const check = (_: string, item: unknown) => {
    if (typeof item === "bigint") return spelt(String(item));
    if (typeof item === "number") {
      if (!Number.isFinite(item)) throw invalid("json", `${name} holds ${item}, which JSON lacks`);
      const size = Math.abs(item);
      if (size >= 1e16 || (size > 0 && size < 1e-5)) return spelt(item.toExponential());
      if (size > Number.MAX_SAFE_INTEGER) return spelt(item.toFixed(1));
    } else if (typeof item === "function" || (typeof item === "object" && isOpaque(item))) {
      throw invalid("json", `${name} holds a ${item?.constructor.name}, which is not JSON`);
    }
    return item;
  };
  try {
    const text = JSON.stringify(value, check) ?? "null";
    return mark ? text.replace(new RegExp(`"${mark}([^"]*)"`, "g"), "$1") : text;
  } catch (error) {
    throw isRefusal(error) ? error : invalid("json", `${name} is not JSON: ${messageOf(error)}`);
  }
}

/** Whether `JSON.stringify` would lose an object's content, as it does that of a map or a promise. */
function isOpaque(item: object | null): boolean {
  return item !== null && (Symbol.toStringTag in item || item instanceof Error);
}

/** The value as a reader will get it back. */
export function asJson(value: unknown, name: string): Json {
  return parse(stringify(value, name));
}

/** Reads a signed document, and refuses one that two readers could take differently. */
export function parseStrictly(text: string): Json {
  let names = 0;
  const value = JSON.parse(text, function (this: unknown, _, item) {
    if (!Array.isArray(this)) names++;
    return item;
  });
  for (const [token, colon] of text.matchAll(TOKENS)) {
    if (colon) names--;
    if (isLarge(token)) throw invalid("range", "an integer from 2^53 cannot be signed exactly");
  }
  // The reviver also sees the whole value, under a name of its own.
  if (names !== 1) throw invalid("json", "a member appears more than once");
  return value;
}

/** The canonical JSON of RFC 8785. */
export function canonicalJson(value: unknown): Buffer {
  try {
    return Buffer.from(canonicalize(value) ?? "null");
  } catch {
    // It holds a bigint, or something else that is refused here by name.
    return Buffer.from(canonicalize(parseStrictly(stringify(value, "the value"))) ?? "null");
  }
}
