// JSON with one meaning, as the hub reads it.

const MAX_LEVELS = 72;
const TOKENS = /("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|[{}[\]]/g;

/** An integer from 2^53 stays as it was spelt, and `JSON.stringify` writes it so. */
export function parseExact(text) {
  return JSON.parse(text, (key, value, context) => {
    if (typeof value !== "number" || Math.abs(value) <= Number.MAX_SAFE_INTEGER) return value;
    if (!context) throw new Error("this browser cannot read large numbers exactly; update it");
    if (/^-?\d+$/.test(context.source)) return JSON.rawJSON(context.source);
    if (!Number.isFinite(value)) throw new Error(`${context.source} is not a finite number`);
    return value;
  });
}

/** Also refuses duplicate keys, half a surrogate pair and deep nesting. */
export function parseStrict(text) {
  JSON.parse(text); // so that the scan below meets only well-formed text
  const open = [];
  for (const [token, string, colon] of text.matchAll(TOKENS)) {
    if (string) {
      const value = JSON.parse(string);
      if (!value.isWellFormed()) throw new Error("it holds half of a surrogate pair");
      if (colon && open.at(-1).has(value)) throw new Error(`the key ${string} appears more than once`);
      if (colon) open.at(-1).add(value);
    } else if ("}]".includes(token)) open.pop();
    else if (open.push(new Set()) > MAX_LEVELS) throw new Error("it is nested too deeply");
  }
  return parseExact(text);
}

export function isObject(value) {
  return typeof value === "object" && value !== null && Object.getPrototypeOf(value) === Object.prototype;
}

export function pretty(value) {
  return JSON.stringify(value, null, 2);
}
