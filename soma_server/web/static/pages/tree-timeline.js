// A tree along one axis of time: when each envelope waited and ran, its model calls, and its cost.

import { pathTo } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count, elapsed, exactUsd, moment, plural, sum, usd } from "../lib/format.js";
import { badge, bar, card, legend, named } from "../lib/parts.js";
import { isOpen, outputText } from "../lib/work.js";

// Each state that takes time, with its tone and its name.
const PHASES = { queued: ["third", "Queued"], held: ["approval", "Held"], claimed: ["claimed", "Running"], waiting: ["second", "Waiting"] };
const FAILURES = ["fail", "lapse", "give_up"];
const DEEPEST_INDENT = 8;
const STEPS_S = [0.001, 0.01, 0.1, 1, 60, 3600, 86400].flatMap((unit) => (unit === 1 || unit === 60 ? [1, 2, 5, 10, 15, 30] : unit === 3600 ? [1, 2, 6, 12] : [1, 2, 5]).map((times) => times * unit));

/** The stretches between an envelope's changes of state. */
function stretches({ timeline: { changes } }, now) {
  return changes.flatMap(({ at, status }, index) => {
    const next = changes[index + 1];
    return isOpen(status) ? { status, start: at, end: Math.max(at, next?.at ?? now), failed: status === "claimed" && FAILURES.includes(next?.move) } : [];
  });
}

function rowsOf({ nodes, at }) {
  const children = Map.groupBy(nodes.slice(1), (node) => node.parent_id);
  return nodes.map((node) => {
    const parts = stretches(node, at), start = node.timeline.changes[0].at;
    const own = Math.max(0, node.budget.spent_usd - sum(children.get(node.id) ?? [], (child) => child.budget.spent_usd));
    return { node, parts, own, start, end: parts.at(-1)?.end ?? start };
  });
}

function lengthOf({ start, end }) {
  return end - start;
}

function greatest(items, value) {
  return items.reduce((best, item) => (value(item) > value(best) ? item : best));
}

/** A stretch in which a child was mostly open is explained by that child, so it is passed over. */
function isTelling(part, children) {
  const shared = (child) => Math.min(part.end, child.end) - Math.max(part.start, child.start);
  return !children.some((child) => shared(child) > lengthOf(part) / 2);
}

function findings(rows) {
  const children = Map.groupBy(rows, ({ node }) => node.parent_id);
  const telling = rows.flatMap((row) => row.parts.filter((part) => isTelling(part, children.get(row.node.id) ?? [])).map((part) => ({ ...part, row })));
  const longest = telling.length > 0 && greatest(telling, lengthOf), dearest = greatest(rows, (row) => row.own);
  const link = ({ node }) => h("a.clip", { href: pathTo("/envelopes", node.id) }, node.task);
  const finding = (label, figure, row) => h("div", h("span.quiet", label, " ", h("strong", figure)), link(row));
  return h(
    "div.findings",
    longest && finding("Longest stretch", `${elapsed(lengthOf(longest))} ${PHASES[longest.status][1].toLowerCase()}`, longest.row),
    dearest.own > 0 && finding("Dearest envelope", usd(dearest.own), dearest),
  );
}

function track({ node, parts }, place) {
  const phases = parts.map((part) => {
    const [tone, name] = part.failed ? ["failed", "Failed attempt"] : PHASES[part.status];
    return h("span.phase", { "data-tone": tone, "data-status": part.status, title: `${name} for ${elapsed(lengthOf(part))}`, style: place(part.start, part.end) });
  });
  const calls = node.timeline.model_calls.map((call) => {
    const mark = (call.replayed && ", replayed") || (call.estimated && ", estimated") || "";
    const title = `${call.model}: ${exactUsd(call.cost_usd)}${mark}, ${elapsed(call.duration_s)}, ${count(call.input_tokens)} tokens in and ${count(call.output_tokens)} out`;
    return h("span.call", { "data-tone": "fourth", title, style: place(call.started_at, call.started_at + call.duration_s) });
  });
  const totals = [...Map.groupBy(parts, (part) => part.status)].map(([status, alike]) => `${PHASES[status][1]} ${elapsed(sum(alike, lengthOf))}`);
  const label = [...totals, calls.length > 0 && plural(calls.length, "model call")].filter(Boolean).join(", ");
  return h("div.track", { role: "img", "aria-label": label || "It closed at once" }, phases, calls);
}

export function timelineCard(tree, footer) {
  const rows = rowsOf(tree), { start } = rows[0];
  const callEnds = rows.flatMap(({ node }) => node.timeline.model_calls.map((call) => call.started_at + call.duration_s));
  const whole = Math.max(0.004, Math.max(...rows.map((row) => row.end), ...callEnds) - start);
  const share = (seconds) => `${(100 * Math.max(0, seconds)) / whole}%`;
  const place = (from, to) => ({ left: `min(${share(from - start)}, 100% - 3px)`, width: share(to - from) });
  const step = STEPS_S.find((size) => size >= whole / 4) ?? Math.ceil(whole / 4 / 86400) * 86400;
  const ticks = [0, 1, 2, 3].map((times) => times * step).filter((at) => at < whole * 0.8);
  const dearest = Math.max(...rows.map((row) => row.own));

  function entry(row) {
    const { node, own } = row, level = node.depth - rows[0].node.depth, { output } = node.timeline;
    return h(
      "li",
      { "data-key": node.id, "aria-level": level + 1 },
      h(
        "div.who",
        { style: { paddingLeft: `${12 * Math.min(level, DEEPEST_INDENT)}px` } },
        h("div.row", named(node.agent, pathTo("/envelopes", node.id)), node.status !== "done" && badge(node.status)),
        h("span.clip.quiet", { title: node.task }, node.task),
      ),
      h("div.lane", { style: { backgroundSize: `${share(step)} 100%` } }, track(row, place), output !== undefined && h("code.clip.quiet", outputText(output).trim().split("\n").at(-1))),
      h("span.took", elapsed(lengthOf(row))),
      h("span.cost", own > 1e-10 ? [usd(own), bar(dearest, ["spent", own])] : h("span.quiet", "–")),
    );
  }
  const axis = h("div.lane", ticks.map((at) => h("span", { style: { left: share(at) } }, at ? elapsed(at) : "0")));
  const key = legend(...Object.values(PHASES), ["failed", "Failed attempt"], ["fourth", "Model call"]);
  const cut = rows.some(({ node }) => node.timeline.more) && " Some envelopes have more changes or model calls than are drawn.";
  return card(
    "Timeline",
    key,
    findings(rows),
    h("div.gantt", h("div.axis", { "aria-hidden": "true" }, h("span.who", "Envelope"), axis, h("span.took", "Took"), h("span.cost", "Own cost")), h("ol", rows.map(entry))),
    h("footer", h("span", `${elapsed(whole)} in all, from ${moment(start)}.`, cut), footer),
  );
}
