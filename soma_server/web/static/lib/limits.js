// How a limit and its standing budget show in any list.

import { pathTo } from "./api.js";
import { h } from "./dom.js";
import { bar, named } from "./parts.js";

export function limited({ hub, agent }) {
  return hub ? h("strong", "The whole hub") : named(agent, pathTo("/agents", agent));
}

export function isUsedUp(budget) {
  return budget?.remaining_usd <= 0;
}

export function standingBar(budget) {
  return bar(budget.limit_usd, [isUsedUp(budget) ? "failed" : "spent", budget.spent_usd], ["reserved", budget.reserved_usd]);
}
