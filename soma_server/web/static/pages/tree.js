import { moveButton } from "../lib/actions.js";
import { get, pathTo } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count, plural, usd } from "../lib/format.js";
import { live, liveMark } from "../lib/live.js";
import { card, heading, legend, notice, tile } from "../lib/parts.js";
import { isDrained, isOpen, route } from "../lib/work.js";
import { drawTree } from "./tree-drawing.js";

const MAX_NODES = 400;

function warning({ nodes, size }) {
  const { budget } = nodes[0];
  if (!isDrained(budget)) return null;
  const failed = nodes.filter((node) => node.status === "failed").length;
  const over = budget.spent_usd > budget.limit_usd;
  const text = `${plural(size, "envelope")} spent ${usd(budget.spent_usd)} of ${usd(budget.limit_usd)}${failed ? `, and ${count(failed)} failed` : ""}. `;
  const title = over ? "This tree reported usage beyond its limit" : "This tree has run up to its limit";
  return notice("failed", h("strong", title), h("p", text, "The hub grants it nothing beyond that limit."));
}

function tiles({ nodes, size }) {
  const { budget, depth } = nodes[0];
  const limited = budget.limit_usd !== undefined;
  const levels = Math.max(...nodes.map((node) => node.depth)) - depth + 1;
  return h(
    "div.tiles",
    tile("Limit", limited ? usd(budget.limit_usd) : "None", limited ? "for the whole tree" : "of its own"),
    tile("Spent", usd(budget.spent_usd), budget.limit_usd ? `${Math.round((100 * budget.spent_usd) / budget.limit_usd)}% of the limit` : "so far", { tone: isDrained(budget) && "failed" }),
    tile("Reserved", usd(budget.reserved_usd), "for open work"),
    tile("Remaining", budget.remaining_usd === undefined ? "Any" : usd(budget.remaining_usd), "may still be granted"),
    tile("Envelopes", count(size), `on ${plural(levels, "level")}`),
  );
}

export default function treePage({ id }) {
  function view(tree) {
    const [top] = tree.nodes;
    const up = top.parent_id && h("a.button", { href: pathTo("/trees", top.parent_id) }, "Up to its parent");
    const unlisted = tree.size > tree.nodes.length && h("footer", `This shows ${count(tree.nodes.length)} of ${count(tree.size)} envelopes. The sums cover them all.`);
    const key = legend(["spent", "Spent, with all below"], ["reserved", "Reserved"], ["failed", "At its limit, or failed"]);
    return [
      heading(top.task || id, route(top.sender, top.agent), polls(tree) && liveMark(region), up, isOpen(top.status) && moveButton("cancel", top, region.refresh)),
      warning(tree),
      tiles(tree),
      card("Tree", key, drawTree(tree.nodes), unlisted),
    ];
  }
  const polls = ({ nodes, size }) => size > nodes.length || nodes.some((node) => isOpen(node.status));
  const region = live(() => get(pathTo("/v1/trees", id), { limit: MAX_NODES }), view, { polls });
  return [h("a.back", { href: "/trees" }, "Delegation"), region.element];
}
