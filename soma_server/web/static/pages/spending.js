import { get, pathTo, profile, withQuery } from "../lib/api.js";
import { columns } from "../lib/chart.js";
import { h, patch } from "../lib/dom.js";
import { firstSteps } from "../lib/first-steps.js";
import { count, plural, sum, usd } from "../lib/format.js";
import { isUsedUp, limited, standingBar } from "../lib/limits.js";
import { live, liveMark, signInLink } from "../lib/live.js";
import { modelTable, rankedModels, TOKENS } from "../lib/models.js";
import { operatorOnly } from "../lib/operator.js";
import { badge, bar, button, card, empty, heading, legend, named, notice, segments, table, tile, when } from "../lib/parts.js";
import { loadBuckets, RANGES, ranked, SPENT, spentBy, startOf, total, ZONE } from "../lib/usage.js";
import { summaries } from "../lib/work.js";

const LISTED = 8;

async function load(range, me) {
  const [buckets, dearest, { limits }] = await Promise.all([
    loadBuckets(RANGES[range]),
    get("/v1/trees", { spent_since: startOf(RANGES[range]) }),
    me.operator && get("/v1/limits"),
  ]);
  const rows = buckets.flatMap((bucket) => bucket.rows);
  const unused = !rows.length && !(await get("/v1/stats")).envelopes;
  return { range, buckets, rows, calls: rows.flatMap((row) => row.usage.model), dearest, limits, unused };
}

function tiles({ range, rows, calls }) {
  const [spent, completed, estimated] = [sum(rows, spentBy), total(rows, "completed"), total(calls, "estimated_usd")];
  const [read, written] = [total(calls, "input_tokens"), total(calls, "output_tokens")];
  return h(
    "div.tiles.four",
    tile("Spent", usd(spent), `in ${range}`),
    tile("On models", usd(total(calls, "cost_usd")), [plural(total(calls, "calls"), "call"), estimated > 0 && `, ${usd(estimated)} estimated`]),
    tile("Tokens", TOKENS.format(read + written), `${TOKENS.format(read)} in, ${TOKENS.format(written)} out`),
    tile("Per envelope", completed ? usd(spent / completed) : "–", `over ${count(completed)} completed`),
  );
}

function byAgent({ rows }, top) {
  const agents = ranked(rows, (row) => row.agent, spentBy).filter(({ cost }) => cost > 0);
  const shown = [
    ["Agent", ({ key }) => named(key, pathTo("/agents", key)), "name"],
    ["Share", (agent) => bar(agents[0].cost, ...SPENT.map(([tone, , value]) => [tone, value(agent)])), "load"],
    ["Completed", ({ rows }) => count(total(rows, "completed")), "number"],
    ["Spent", ({ cost }) => h("strong", usd(cost)), "number"],
  ];
  return card("By agent", null, agents.length ? top("agents", agents, (some) => table(shown, some, ({ key }) => key)) : empty("No agent spent anything"));
}

function byModel({ calls }, top) {
  const models = rankedModels(calls);
  return card("By model", null, models.length ? top("models", models, modelTable) : empty("No model was called through the hub"));
}

function byTree({ dearest: { trees, more } }, top) {
  const body = trees.length ? top("trees", trees, (some) => summaries(some, "/trees")) : empty("No tree that you may see spent anything");
  const cut = more && h("footer", "Only the hub's 200 dearest were looked at, so some of yours may be missing.");
  return card("Dearest trees", "Those that spent in this period, by their whole cost", body, cut);
}

function budgets({ limits }, top) {
  if (!limits) return card("Standing budgets", null, operatorOnly("Standing budgets"));
  const used = ({ budget }) => (budget.limit_usd ? 1 - budget.remaining_usd / budget.limit_usd : 1);
  const set = limits.filter((limit) => limit.budget).sort((one, other) => other.hub - one.hub || used(other) - used(one));
  const shown = [
    ["For", limited, "name"],
    ["Used", ({ budget }) => standingBar(budget), "load"],
    ["Budget", ({ budget }) => [usd(budget.limit_usd), h("span.quiet", ` a ${budget.period}`)], "number"],
    ["Spent", ({ budget }) => usd(budget.spent_usd), "number"],
    ["Reserved", ({ budget }) => usd(budget.reserved_usd), "number"],
    ["Left", ({ budget }) => (isUsedUp(budget) ? badge("used up", "failed") : h("strong", usd(budget.remaining_usd))), "number"],
    ["Renews", ({ budget }) => when(budget.renews_at), "number"],
  ];
  const body = set.length ? top("budgets", set, (some) => table(shown, some, ({ agent }) => agent)) : empty("Nothing caps the total", "A standing budget limits an agent, or the whole hub, each day, week or month.");
  return card("Standing budgets", h("a", { href: "/limits" }, "Set limits"), body, set[0]?.hub && h("footer", "The hub's budget counts what it granted, and not the usage that workers reported."));
}

export default function spending({ me, query }) {
  let range = Object.hasOwn(RANGES, query.get("range")) ? query.get("range") : "24 hours";
  const chooser = h("div"), opened = new Set();
  const drawChooser = () => patch(chooser, segments("Period", Object.keys(RANGES), range, choose));
  function choose(name) {
    history.replaceState(history.state, "", withQuery(location.pathname, { range: (range = name) }));
    drawChooser();
    region.refresh();
  }
  /** The first few of a list, until all are asked for. */
  function top(name, all, show) {
    if (opened.has(name) || all.length <= LISTED) return show(all);
    const open = () => opened.add(name) && region.draw();
    return [show(all.slice(0, LISTED)), h("footer", button(`Show ${count(all.length - LISTED)} more`, open, "small"))];
  }
  function view(data) {
    if (data.unused) return [firstSteps("Nothing has been spent yet"), data.limits?.length > 0 && budgets(data, top)];
    return [
      me.hidden && notice("accent", "Registered agents' spending is hidden from a stranger. ", signInLink("Sign in as the operator"), " to see it."),
      me.agent && notice("accent", "The sums are those of ", named(me.agent), " alone."),
      profile === "public" && !me.agent && notice("accent", "The sums leave out registered agents, whose accounts are their own."),
      tiles(data),
      card(`Over time, in ${ZONE}`, legend(...SPENT), columns({ title: "Spending", buckets: data.buckets, series: SPENT, format: usd, least: 0.01 })),
      h("div.halves", { "data-key": "shares" }, byAgent(data, top), byModel(data, top)),
      budgets(data, top),
      byTree(data, top),
    ];
  }
  const region = live(() => load(range, me), view);
  drawChooser();
  return [heading("Spending", "Where the money went, and how much is left.", liveMark(), chooser), region.element];
}
