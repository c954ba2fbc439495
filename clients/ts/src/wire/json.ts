// JSON text, written and read so that no value changes on the way.

import canonicalize from "canonicalize";
import { invalid, isRefusal, messageOf } from "../errors.js";
import type { Json } from "../gen/models.js";

// A string with any colon after it, or a number.
const TOKENS = /"[^"\\]*(?:\\.[^"\\]*)*"(\s*:)?|(-?\d[\d.eE+-]*)/g;

/** Writes a value as a hub would, so that a receipt's hash is the same on every transport. */
export function stringify(value: unknown, name: string): string {
  let respell = false;
  const check = (_: string, item: unknown) => {
    if (typeof item === "number") {
      if (!Number.isFinite(item)) throw invalid("json", `${name} holds ${item}, which JSON lacks`);
      respell ||= needsExponent(item);
    } else if (typeof item === "function" || (typeof item === "object" && isOpaque(item))) {
      throw invalid("json", `${name} holds a ${item?.constructor.name}, which is not JSON`);
    }
    return item;
  };
  try {
    const text = JSON.stringify(value, check) ?? "null";
    return respell ? text.replace(TOKENS, withExponent) : text;
  } catch (error) {
    throw isRefusal(error) ? error : invalid("json", `${name} is not JSON: ${messageOf(error)}`);
  }
}

/** Whether `JSON.stringify` would lose an object's content, as it does that of a map or a promise. */
function isOpaque(item: object | null): boolean {
  return item !== null && (Symbol.toStringTag in item || item instanceof Error);
}

function needsExponent(value: number): boolean {
  const size = Math.abs(value);
  return size >= 1e16 || (size > 0 && size < 1e-5);
}

function withExponent(token: string, _colon?: string, number?: string): string {
  return number && needsExponent(Number(number)) ? Number(number).toExponential() : token;
}

/** The value as a reader will get it back. */
export function asJson(value: unknown, name: string): Json {
  return JSON.parse(stringify(value, name));
}

/** Reads a signed document, and refuses one that two readers could take differently. */
export function parseStrictly(text: string): Json {
  let names = 0;
  const value = JSON.parse(text, function (this: unknown, _, item) {
    if (!Array.isArray(this)) names++;
    return item;
  });
  for (const [, colon, number] of text.matchAll(TOKENS)) {
    if (colon) names--;
    if (number && /^-?\d+$/.test(number) && !Number.isSafeInteger(Number(number))) {
      throw invalid("range", "an integer from 2^53 cannot be signed exactly");
    }
  }
  // The reviver also sees the whole value, under a name of its own.
  if (names !== 1) throw invalid("json", "a member appears more than once");
  return value;
}

/** The canonical JSON of RFC 8785. */
export function canonicalJson(value: unknown): Buffer {
  return Buffer.from(canonicalize(value) ?? "null");
}
