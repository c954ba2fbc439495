// What calls through the gateway cost, by model.

import { h } from "./dom.js";
import { count, usd } from "./format.js";
import { card, named, table } from "./parts.js";
import { ranked, total } from "./usage.js";

export const TOKENS = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });

function about({ rows: [{ provider, model }], rows }) {
  const estimated = total(rows, "estimated_usd");
  return h("div.titled", named(model), h("span.clip.quiet", provider, estimated > 0 && ` · ${usd(estimated)} estimated`));
}

const COLUMNS = [
  ["Model", about, "main"],
  ["Calls", ({ rows }) => count(total(rows, "calls")), "number"],
  ["Tokens in / out", ({ rows }) => ["input_tokens", "output_tokens"].map((member) => TOKENS.format(total(rows, member))).join(" / "), "number"],
  ["Spent", ({ cost }) => h("strong", usd(cost)), "number"],
];

export function rankedModels(calls) {
  return ranked(calls, (each) => `${each.provider}/${each.model}`, (each) => each.cost_usd);
}

export function modelTable(models) {
  return table(COLUMNS, models, ({ key }) => key);
}

/** A card for the models in `usage`, if there are any. */
export function modelCard({ model }, scope) {
  return model.length > 0 && card("By model", scope, modelTable(rankedModels(model)));
}
