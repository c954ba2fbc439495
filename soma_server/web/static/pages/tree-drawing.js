// A tree drawn from left to right, or as an indented list if it is too deep for that. An
// edge is as thick as the money that went down it.

import { pathTo } from "../lib/api.js";
import { h, svg } from "../lib/dom.js";
import { usd } from "../lib/format.js";
import { badge, named } from "../lib/parts.js";
import { budgetBar, isOverspent } from "../lib/work.js";

const BOX = { width: 212, height: 92 };
const STEP = { x: 246, y: 102 };
const THICKEST = 16;
// With more leaves, a parent in the middle of its children would be out of sight.
const MAX_CENTRED = 9;
// How far the drawing may be squeezed, and what the page around it takes, in pixels.
const NARROWEST = 0.72;
const MARGINS = 108;
const INDENT = 32;

/** Each node with its place. Leaves take a row each, in order. With an `indent`, every node does. */
function layOut(nodes, indent) {
  const children = Map.groupBy(nodes.slice(1), (node) => node.parent_id);
  const centred = nodes.length - children.size <= MAX_CENTRED;
  const placed = [];
  let rows = 0;
  function place(node, parent) {
    const limited = node.budget.limit_usd !== undefined;
    const spot = {
      node,
      parent,
      level: node.depth - nodes[0].depth + 1,
      x: (node.depth - nodes[0].depth) * (indent || STEP.x),
      // It was refused itself, if no child of it has the same reason.
      refused: node.refusal && !children.get(node.id)?.some((child) => child.refusal === node.refusal),
      // The budget that it draws on.
      purse: limited || !parent ? node.budget : parent.purse,
    };
    placed.push(spot);
    if (indent) spot.y = rows++ * STEP.y;
    const below = (children.get(node.id) ?? []).map((child) => place(child, spot));
    spot.y ??= below.length ? (below[0].y + below.at(centred ? -1 : 0).y) / 2 : rows++ * STEP.y;
    return spot;
  }
  place(nodes[0], null);
  return placed;
}

function edge({ node, parent, x, y }, whole, indent) {
  const [from, middle] = [parent.x + BOX.width, (parent.x + BOX.width + x) / 2];
  const [start, end] = [parent.y + BOX.height / 2, y + BOX.height / 2];
  return svg("path", {
    d: indent ? `M${x - indent / 2} ${parent.y + BOX.height}V${end}H${x}` : `M${from} ${start}C${middle} ${start} ${middle} ${end} ${x} ${end}`,
    "stroke-width": 1.5 + (whole && ((indent ? Math.min(THICKEST, indent / 3) : THICKEST) * node.budget.spent_usd) / whole),
    "data-tone": node.refusal || isOverspent(node.budget) ? "failed" : node.status === "held" ? "held" : "spent",
  });
}

function box({ node, parent, level, x, y, purse, refused }, width) {
  const { limit_usd, spent_usd, reserved_usd, approval_usd } = node.budget;
  const reserved = reserved_usd > 0 ? `${usd(reserved_usd)} reserved` : limit_usd === undefined && parent && "shared limit";
  const alarming = node.status === "failed" || refused || isOverspent(node.budget);
  // A part that does not fit is left out whole, since a cut amount would read as another.
  const spent = [h("strong", usd(spent_usd)), limit_usd !== undefined && `of ${usd(limit_usd)}`, reserved && h("span.quiet", reserved)];
  const money = approval_usd === undefined ? spent.filter(Boolean) : [`asks for ${usd(approval_usd)}`];
  const link = h(
    "a.node",
    { href: pathTo("/envelopes", node.id), title: node.task, "data-tone": alarming ? "failed" : node.status === "held" && "held" },
    h("span.row", named(node.agent), badge(node.status)),
    h("span.clip.quiet", node.task),
    budgetBar(node.budget, purse.limit_usd ?? purse.spent_usd + purse.reserved_usd),
    h("span.money", money.map((part) => h("span", part))),
  );
  const style = { left: `${(100 * x) / width}%`, top: `${y}px`, width: `${(100 * BOX.width) / width}%`, height: `${BOX.height}px` };
  return h("li", { style, "data-key": node.id, "aria-level": level }, link);
}

export function drawTree(nodes) {
  const room = document.querySelector("main").clientWidth - MARGINS;
  const steps = Math.max(...nodes.map((node) => node.depth)) - nodes[0].depth;
  const fits = !steps || NARROWEST * (steps * STEP.x + BOX.width) <= room;
  const indent = fits ? 0 : Math.max(1, Math.min(INDENT, (room - BOX.width) / steps));
  const placed = layOut(nodes, indent);
  const width = Math.max(...placed.map(({ x }) => x)) + BOX.width;
  const height = Math.max(...placed.map(({ y }) => y)) + BOX.height;
  const edges = placed.slice(1).map((spot) => edge(spot, nodes[0].budget.spent_usd, indent));
  const frame = { viewBox: `0 0 ${width} ${height}`, preserveAspectRatio: "none", width: "100%", height, "aria-hidden": "true" };
  const style = { minWidth: `${NARROWEST * width}px`, maxWidth: `${width}px`, height: `${height}px` };
  return h("div.canvas", h("div.tree", { style }, svg("svg", frame, edges), h("ol", placed.map((spot) => box(spot, width)))));
}
