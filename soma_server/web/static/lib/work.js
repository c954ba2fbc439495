// How envelopes and their money show in any list.

import { pathTo } from "./api.js";
import { h } from "./dom.js";
import { exactUsd, usd } from "./format.js";
import { isObject, pretty } from "./json.js";
import { badge, bar, named, notice, table, when } from "./parts.js";

export function isOpen(status) {
  return ["held", "queued", "claimed", "waiting"].includes(status);
}

export function isOverspent({ limit_usd, spent_usd }) {
  return spent_usd > limit_usd;
}

/** The rule under which the hub last refused something at or below an envelope. */
export function refusedBy({ refusal }) {
  return refusal?.split(":")[0];
}

/** What a limit has stopped in a tree. `refused` is the envelope that asked, if that is known. */
export function stopNotice({ budget, refusal }, refused) {
  const asker = refused && h("p", "Asked by ", named(refused.agent, pathTo("/envelopes", refused.id)));
  return [
    isOverspent(budget) && notice("failed", h("strong", "It has spent beyond its limit"), h("p", `Reported usage came to ${usd(budget.spent_usd)} of ${usd(budget.limit_usd)}, so the hub grants it nothing more.`)),
    refusal && notice("failed", h("strong", "The hub refused a request, by the rule ", h("code", refusedBy({ refusal }))), h("p.text", refusal.replace(/^\w+: /, "")), asker),
  ];
}

/** A result or an output. Plain text is shown as such, and anything else as JSON. */
export function outputText(value) {
  const text = isObject(value) && Object.keys(value).join() === "text" ? value.text : value;
  return typeof text === "string" ? text : pretty(value);
}

export function budgetBar(budget, whole = budget.limit_usd) {
  return bar(whole, [isOverspent(budget) ? "failed" : "spent", budget.spent_usd], ["reserved", budget.reserved_usd]);
}

export function spending(budget) {
  if (budget.approval_usd !== undefined) return h("span.quiet", `asks for ${exactUsd(budget.approval_usd)}`);
  if (budget.limit_usd === undefined) return budget.spent_usd ? usd(budget.spent_usd) : h("span.quiet", "–");
  return h("span.spending", h("span", h("span", usd(budget.spent_usd)), " ", h("span.quiet", `of ${usd(budget.limit_usd)}`)), budgetBar(budget));
}

export function route(sender, agent) {
  return h("span.route", named(sender), h("span.quiet", " → "), named(agent));
}

export function titled(summary, base = "/envelopes") {
  const link = h("a.clip", { href: pathTo(base, summary.id), title: summary.task }, summary.task);
  return h("div.titled", link, h("span.clip.quiet", summary.goal || summary.id));
}

export function summaries(envelopes, base) {
  const columns = [
    ["Task", (each) => titled(each, base), "main"],
    ["State", (each) => badge(each.status)],
    ["Route", (each) => route(each.sender, each.agent), "name"],
    ["Spent", (each) => spending(each.budget), "number"],
    ["Sent", (each) => each.created_at > 0 && when(each.created_at), "number"],
  ];
  return table(columns, envelopes, (each) => each.id);
}
