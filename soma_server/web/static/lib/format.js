// Numbers and times as people read them.

export const UNITS = [[86400, "d"], [3600, "h"], [60, "min"], [1, "s"]];
const COUNT = new Intl.NumberFormat("en");
const CENTS = new Intl.NumberFormat("en", { minimumFractionDigits: 2, maximumFractionDigits: 2 });
const EXACT = new Intl.NumberFormat("en", { minimumFractionDigits: 2, maximumFractionDigits: 9 });
const SMALL = new Intl.NumberFormat("en", { maximumSignificantDigits: 2 });

export function count(number) {
  return COUNT.format(number);
}

export function plural(number, noun, nouns = `${noun}s`) {
  return `${count(number)} ${number === 1 ? noun : nouns}`;
}

/** To the cent, but a small amount never shows as nothing. */
export function usd(amount) {
  if (amount > 0 && amount < 0.0001) return "<$0.0001";
  return `$${(amount > 0 && amount < 0.01 ? SMALL : CENTS).format(amount)}`;
}

export function exactUsd(amount) {
  return `$${EXACT.format(amount)}`;
}

export function duration(seconds) {
  const [size, unit] = UNITS.find(([size]) => seconds >= size) ?? [0.001, "ms"];
  return `${Math.floor(seconds / size)} ${unit}`;
}

/** A time to wait, which is never too short. */
export function atLeast(seconds) {
  return seconds > 60 ? `${Math.ceil(seconds / 60)} min` : `${Math.ceil(seconds)} s`;
}

/** In two units, for times that are compared with one another. */
export function elapsed(seconds) {
  if (seconds < 60) return seconds < 1 ? duration(seconds) : `${Math.floor(seconds * 10) / 10} s`;
  const at = UNITS.findIndex(([size]) => seconds >= size), rest = seconds % UNITS[at][0];
  return rest >= UNITS[at + 1][0] ? `${duration(seconds)} ${duration(rest)}` : duration(seconds);
}

export function ago(at) {
  const seconds = Date.now() / 1000 - at;
  if (Math.abs(seconds) < 2) return "just now";
  return seconds > 0 ? `${duration(seconds)} ago` : `in ${duration(-seconds)}`;
}

export function moment(at) {
  return new Date(at * 1000).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "long" });
}

export function clockTime(at) {
  return new Date(at * 1000).toLocaleTimeString(undefined, { timeStyle: "long" });
}

export function sum(items, value) {
  return items.reduce((total, item) => total + value(item), 0);
}
