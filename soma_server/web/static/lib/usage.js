// What agents completed and spent, over time and in all.

import { get } from "./api.js";
import { sum } from "./format.js";

// The hub sums by this zone's hours and days, so every chart is in it.
export const ZONE = "UTC";
const BY_HOUR = { period: "hour", seconds: 3600, label: { hour: "2-digit", minute: "2-digit", hourCycle: "h23" } };
const BY_DAY = { period: "day", seconds: 86400, label: { month: "short", day: "numeric" } };
export const RANGES = {
  "24 hours": { ...BY_HOUR, length: 24 },
  "7 days": { ...BY_DAY, length: 7 },
  "30 days": { ...BY_DAY, length: 30 },
};
const KINDS = [
  ["spent", "Prices", (row) => row.prices_usd],
  ["fourth", "Models", (row) => row.usage.model_usd],
  ["second", "Spends", (row) => row.spent_usd],
  ["third", "Usage", (row) => row.usage.reported_usd],
];
export const SPENT = KINDS.map(([tone, name, value]) => [tone, name, ({ rows }) => sum(rows, value)]);

export function spentBy(row) {
  return sum(KINDS, ([, , value]) => value(row));
}

export function total(rows, member) {
  return sum(rows, (row) => row[member]);
}

/** Groups of rows that have a key in common, dearest first. */
export function ranked(rows, key, cost) {
  const groups = [...Map.groupBy(rows, key)].map(([key, rows]) => ({ key, rows, cost: sum(rows, cost) }));
  return groups.sort((one, other) => other.cost - one.cost);
}

export function startOf({ seconds, length }) {
  return (Math.floor(Date.now() / 1000 / seconds) - length + 1) * seconds;
}

/** Each hour or day of one of `RANGES`, with its `label` and its `rows`. */
export async function loadBuckets(range) {
  const { period, seconds, length, label } = range, since = startOf(range);
  const byPeriod = Map.groupBy((await get("/v1/usage", { period, since })).rows, (row) => row.period);
  const spelling = new Intl.DateTimeFormat(undefined, { ...label, timeZone: ZONE });
  return Array.from({ length }, (_, index) => {
    const start = new Date(1000 * (since + index * seconds));
    return { label: spelling.format(start), rows: byPeriod.get(start.toISOString().slice(0, period === "hour" ? 13 : 10)) ?? [] };
  });
}

/** Each agent's row for the last days. */
export async function loadTotals(days) {
  const { rows } = await get("/v1/usage", { period: "total", since: startOf({ ...BY_DAY, length: days }) });
  return new Map(rows.map((row) => [row.agent, row]));
}
