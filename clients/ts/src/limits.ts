// The protocol's limits that a client needs, and the checks of single values against them.

import { invalid } from "./errors.js";

export const MAX_BODY = 1 << 20;
export const MAX_BATCH = 1000;
export const MAX_PAGE = 1000;
export const MAX_KEY = 256;
export const MAX_REASON = 8192;
export const MAX_AWAITED = 20_000;
export const MAX_ARTIFACT = 256 << 20;
export const MAX_WAIT_S = 3600;
export const MAX_LEASE_S = 86_400;
export const MAX_TTL_S = 1e9;
/** The length of one long poll. Some gateways cut a request that is silent for a minute. */
export const POLL_S = 25;

const UNPRINTABLE = /[\p{Cc}\p{Cs}\u2028-\u202e\u2066-\u2069]/u;

export function within(name: string, value: number, low: number, high: number): number {
  if (typeof value === "number" && value >= low && value <= high) return value;
  throw invalid("range", `${name} is ${value}, and must be a number from ${low} to ${high}`);
}

/** Plain JavaScript has no compiler to catch a misspelt option, which would be lost in silence. */
export function onlyOptions(of: string, options: object, names: readonly string[]): void {
  if (typeof options !== "object" || options === null || Array.isArray(options)) {
    throw invalid("type", `the options of ${of} are an object, with any of ${names.join(", ")}`);
  }
  for (const name of Object.keys(options)) {
    if (names.includes(name)) continue;
    const detail = `${JSON.stringify(name)} is not an option of ${of}; it has ${names.join(", ")}`;
    throw invalid("member", detail);
  }
}

/** Refuses text that cannot serve as a name or a key. */
export function label(name: string, text: string, most = MAX_KEY): string {
  if (typeof text !== "string" || !text.trim()) throw invalid("name", `${name} needs some text`);
  if ([...text].length > most) throw invalid("length", `${name} is over ${most} characters`);
  if (UNPRINTABLE.test(text)) {
    throw invalid("name", `${name} ${JSON.stringify(text)} has characters that cannot be printed`);
  }
  return text;
}

/** The form in which names are compared: Unicode's full case folding, which JavaScript lacks. */
export function fold(name: string): string {
  return name.trim().replace(/[^\p{Ll}\d]|\P{ASCII}/gu, (letter) => {
    if (letter === "ı") return letter;
    const upper = letter.toLowerCase().toUpperCase();
    return /\p{Script=Cherokee}/u.test(letter) ? upper : upper.toLowerCase();
  });
}
