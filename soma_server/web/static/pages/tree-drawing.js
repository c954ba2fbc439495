// A tree drawn from left to right. An edge is as thick as the money that went down it.

import { pathTo } from "../lib/api.js";
import { h, svg } from "../lib/dom.js";
import { usd } from "../lib/format.js";
import { badge } from "../lib/parts.js";
import { budgetBar, isDrained } from "../lib/work.js";

const BOX = { width: 212, height: 92 };
const STEP = { x: 246, y: 102 };
const THICKEST = 16;
// With more leaves, or on a phone, a parent in the middle of its children would be out of sight.
const MOST_CENTRED = 9;

/** Each node with its place. Leaves take a row each, in order. */
function layOut(nodes) {
  const children = Map.groupBy(nodes.slice(1), (node) => node.parent_id);
  const centred = nodes.length - children.size <= MOST_CENTRED && innerWidth > 3 * STEP.x;
  const placed = [];
  let rows = 0;
  function place(node, parent) {
    const limited = node.budget.limit_usd !== undefined;
    const spot = {
      node,
      parent,
      x: (node.depth - nodes[0].depth) * STEP.x,
      // The budget that it draws on.
      purse: limited || !parent ? node.budget : parent.purse,
    };
    placed.push(spot);
    const below = (children.get(node.id) ?? []).map((child) => place(child, spot));
    spot.y = below.length ? (below[0].y + below.at(centred ? -1 : 0).y) / 2 : rows++ * STEP.y;
    return spot;
  }
  place(nodes[0], null);
  return placed;
}

function edge({ node, parent, x, y, purse }, whole) {
  const [from, middle] = [parent.x + BOX.width, (parent.x + BOX.width + x) / 2];
  const [start, end] = [parent.y + BOX.height / 2, y + BOX.height / 2];
  return svg("path", {
    d: `M${from} ${start}C${middle} ${start} ${middle} ${end} ${x} ${end}`,
    "stroke-width": 1.5 + (whole && (THICKEST * node.budget.spent_usd) / whole),
    "data-tone": isDrained(purse) ? "failed" : node.status === "held" ? "held" : "spent",
  });
}

function box({ node, parent, x, y, purse }) {
  const { limit_usd, spent_usd, reserved_usd } = node.budget;
  const alarming = node.status === "failed" || isDrained(node.budget);
  const link = h(
    "a.node",
    { href: pathTo("/envelopes", node.id), title: node.task, "data-tone": alarming ? "failed" : node.status === "held" && "held" },
    h("span.row", h("bdi.clip", node.agent === "*" ? "any agent" : node.agent), badge(node.status)),
    h("span.clip.quiet", node.task),
    budgetBar(node.budget, purse.limit_usd ?? purse.spent_usd + purse.reserved_usd),
    h(
      "span.row.money",
      h("span", h("strong", usd(spent_usd)), limit_usd !== undefined && ` of ${usd(limit_usd)}`),
      h("span.clip.quiet", reserved_usd > 0 ? `${usd(reserved_usd)} reserved` : limit_usd === undefined && parent && "shared limit"),
    ),
  );
  const style = { left: `${x}px`, top: `${y}px`, width: `${BOX.width}px`, height: `${BOX.height}px` };
  return h("li", { style, "data-key": node.id, "aria-level": x / STEP.x + 1 }, link);
}

export function drawTree(nodes) {
  const placed = layOut(nodes);
  const width = Math.max(...placed.map(({ x }) => x)) + BOX.width;
  const height = Math.max(...placed.map(({ y }) => y)) + BOX.height;
  const edges = placed.slice(1).map((spot) => edge(spot, nodes[0].budget.spent_usd));
  const style = { width: `${width}px`, height: `${height}px` };
  return h("div.canvas", h("div.tree", { style }, svg("svg", { width, height, "aria-hidden": "true" }, edges), h("ol", placed.map(box))));
}
