// How envelopes and their money show in any list.

import { pathTo } from "./api.js";
import { h } from "./dom.js";
import { exactUsd, usd } from "./format.js";
import { badge, bar, table, when } from "./parts.js";

// Of a limit. From here on it shows as a warning.
const NEARLY_SPENT = 0.9;

export function isOpen(status) {
  return ["held", "queued", "claimed", "waiting"].includes(status);
}

export function isDrained({ limit_usd, spent_usd }) {
  return limit_usd > 0 && spent_usd >= NEARLY_SPENT * limit_usd;
}

export function budgetBar(budget, whole = budget.limit_usd) {
  return bar(whole, [isDrained(budget) ? "failed" : "spent", budget.spent_usd], ["reserved", budget.reserved_usd]);
}

export function spending(budget) {
  if (budget.approval_usd !== undefined) return h("span.quiet", `asks for ${exactUsd(budget.approval_usd)}`);
  if (budget.limit_usd === undefined) return budget.spent_usd ? usd(budget.spent_usd) : h("span.quiet", "–");
  return h("span.spending", h("span", usd(budget.spent_usd), h("span.quiet", ` of ${usd(budget.limit_usd)}`)), budgetBar(budget));
}

export function route(sender, agent) {
  return h("span.route", h("bdi", sender), h("span.quiet", " → "), h("bdi", agent === "*" ? "any agent" : agent));
}

export function titled(summary, base = "/envelopes") {
  const link = h("a.clip", { href: pathTo(base, summary.id) }, summary.task);
  return h("div.titled", link, h("span.clip.quiet", summary.goal || summary.id));
}

export function summaries(envelopes, base) {
  const columns = [
    ["Task", (each) => titled(each, base), "main"],
    ["State", (each) => badge(each.status)],
    ["Route", (each) => route(each.sender, each.agent)],
    ["Spent", (each) => spending(each.budget), "number"],
    ["Sent", (each) => each.created_at > 0 && when(each.created_at), "number"],
  ];
  return table(columns, envelopes, (each) => each.id);
}
