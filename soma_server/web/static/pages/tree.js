import { moveButton } from "../lib/actions.js";
import { get, pathTo } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count, plural, usd } from "../lib/format.js";
import { live, liveMark } from "../lib/live.js";
import { modelCard } from "../lib/models.js";
import { card, heading, legend, tile } from "../lib/parts.js";
import { isOverspent, route, stopNotice } from "../lib/work.js";
import { drawTree } from "./tree-drawing.js";
import { timelineCard } from "./tree-timeline.js";

const MAX_NODES = 400;

function tiles({ nodes, size }) {
  const { budget, depth } = nodes[0];
  const limited = budget.limit_usd !== undefined;
  const levels = Math.max(...nodes.map((node) => node.depth)) - depth + 1;
  return h(
    "div.tiles",
    tile("Limit", limited ? usd(budget.limit_usd) : "None", limited ? "for the whole tree" : "of its own"),
    tile("Spent", usd(budget.spent_usd), budget.limit_usd ? `${count(Math.round((100 * budget.spent_usd) / budget.limit_usd))}% of the limit` : "so far", { tone: isOverspent(budget) && "failed" }),
    tile("Reserved", usd(budget.reserved_usd), "for open work"),
    tile("Remaining", budget.remaining_usd === undefined ? "Any" : usd(budget.remaining_usd), "may still be granted"),
    tile("Envelopes", count(size), `on ${plural(levels, "level")}`),
  );
}

export default function treePage({ id }) {
  async function load() {
    const [tree, about] = await Promise.all([get(pathTo("/v1/trees", id), { limit: MAX_NODES, timeline: true }), get(pathTo("/v1/summaries", id))]);
    return { ...about, tree };
  }
  function view({ tree, summary, actions }) {
    const [top] = tree.nodes;
    const up = summary.top_id !== id && h("a.button", { href: pathTo("/trees", summary.top_id) }, "See the whole tree");
    const unlisted = () => tree.size > tree.nodes.length && h("span", `This shows ${count(tree.nodes.length)} of ${count(tree.size)} envelopes. The cost of the others counts as their parents' own.`);
    // Each envelope above the one that was refused has the same reason.
    const refused = top.refusal && tree.nodes.findLast((node) => node.refusal === top.refusal);
    const key = legend(["spent", "Spent, with all below"], ["reserved", "Reserved"], ["failed", "Refused, or failed"]);
    return [
      heading(h("span.clamp", top.task || id), route(top.sender, top.agent), liveMark(), up, actions.includes("cancel") && moveButton("cancel", summary)),
      stopNotice(top, refused),
      tiles(tree),
      timelineCard(tree, unlisted()),
      card("Tree", key, drawTree(tree.nodes)),
      modelCard(top.usage, "With all below it"),
    ];
  }
  const region = live(load, view, { polls: ({ active }) => active });
  addEventListener("resize", region.draw);
  return [h("a.back", { href: "/trees" }, "Delegation"), region.element];
}
