import { sendButton } from "../lib/actions.js";
import { get, pathTo, profile, withQuery } from "../lib/api.js";
import { columns } from "../lib/chart.js";
import { h } from "../lib/dom.js";
import { firstSteps } from "../lib/first-steps.js";
import { count, duration, plural, sum, usd } from "../lib/format.js";
import { live, liveMark, signInLink } from "../lib/live.js";
import { badge, bar, card, empty, heading, legend, named, notice, segments, table, tile, when } from "../lib/parts.js";
import { workerCommand } from "../lib/shell.js";
import { RANGES, SPENT, ZONE, loadBuckets, spentBy } from "../lib/usage.js";
import { route, spending, titled } from "../lib/work.js";

const LISTED = 6;
const COMPLETED = [["accent", "Completed", ({ rows }) => sum(rows, (row) => row.completed)]];

async function load(range) {
  const [activity, stats, flying, buckets, health] = await Promise.all([
    get("/v1/activity"),
    get("/v1/stats"),
    get("/v1/search", { status: "claimed", limit: LISTED }),
    loadBuckets(RANGES[range]),
    profile === "public" ? { problems: [] } : get("/healthz"),
  ]);
  return { activity, stats, flying: flying.envelopes, buckets, problems: health.problems, range };
}

/** The hub's own counts are shown only to a caller whose other figures cover the whole hub too. */
function tiles({ activity, stats, buckets, range }, seesAll) {
  const { held, queued, in_flight, waiting, oldest_age_s: age } = activity.total;
  const over = (series) => sum(series, ([, , value]) => sum(buckets, value));
  const inState = (status) => ({ href: withQuery("/envelopes", { status }) });
  return h(
    "div.tiles.six",
    tile("Queued", count(queued), age ? `oldest ${duration(age)}` : "waiting for a claim", inState("queued")),
    tile("In flight", count(in_flight), "claimed by agents", inState("claimed")),
    tile("Held", count(held), "awaiting approval", { ...inState("held"), tone: held > 0 && "held" }),
    seesAll ? tile("Failed", count(stats.by_status.failed), `of ${plural(stats.envelopes, "envelope")}`, inState("failed")) : tile("Waiting", count(waiting), "suspended", inState("waiting")),
    tile("Completed", count(over(COMPLETED)), `in ${range}`, inState("done")),
    tile("Spent", usd(over(SPENT)), `in ${range}`),
  );
}

function unserved({ agents }) {
  const [first, ...others] = agents.filter((each) => each.wait_reasons.no_worker);
  if (!first) return null;
  const rest = others.length > 0 && ` ${plural(others.length, "other queue has", "other queues have")} none either.`;
  const text = h("p", `${plural(first.wait_reasons.no_worker, "envelope waits", "envelopes wait")} for `, named(first.agent), ".", rest, " This starts one:");
  return notice("held", h("strong", "A queue has no worker"), text, workerCommand(first.agent));
}

function spenders({ buckets, range }) {
  const byAgent = Map.groupBy(buckets.flatMap(({ rows }) => rows), (row) => row.agent);
  const ranked = [...byAgent].map(([agent, rows]) => ({ agent, rows, spent: sum(rows, spentBy) })).filter(({ spent }) => spent).sort((a, b) => b.spent - a.spent);
  const shown = [
    ["Agent", ({ agent }) => named(agent, pathTo("/agents", agent)), "name"],
    ["Share", (each) => bar(ranked[0].spent, ...SPENT.map(([tone, , value]) => [tone, value(each)])), "load"],
    ["Spent", ({ spent }) => usd(spent), "number"],
  ];
  const body = ranked.length ? table(shown, ranked.slice(0, LISTED), (each) => each.agent) : empty(`Nothing was spent in ${range}`);
  return card("Who spent the most", h("a", { href: "/agents" }, "Every agent"), body);
}

function queues({ agents }) {
  const open = (each) => each.queued + each.in_flight + each.held + each.waiting;
  const most = Math.max(...agents.map(open));
  const figure = (name) => (each) => (each[name] ? count(each[name]) : h("span.quiet", "0"));
  const shown = [
    ["Agent", (each) => h("span.chips", named(each.agent, withQuery("/envelopes", { to: each.agent })), each.wait_reasons.no_worker && badge("no worker", "held")), "name"],
    ["Load", (each) => bar(most, ["claimed", each.in_flight], ["queued", each.queued], ["held", each.held], ["second", each.waiting]), "load"],
    ["In flight", figure("in_flight"), "number"],
    ["Queued", figure("queued"), "number"],
    ["Held", figure("held"), "number"],
    ["Waiting", figure("waiting"), "number"],
    ["Oldest", (each) => (each.oldest_age_s ? duration(each.oldest_age_s) : h("span.quiet", "–")), "number"],
  ];
  const key = legend(["claimed", "In flight"], ["queued", "Queued"], ["held", "Held"], ["second", "Waiting"]);
  return card("Queues by agent", key, agents.length ? table(shown, agents, (each) => each.agent) : empty("Every queue is empty"));
}

function inFlight(flying) {
  const shown = [
    ["Task", (each) => titled(each), "main"],
    ["Route", (each) => route(each.sender, each.agent), "name"],
    ["Spent", (each) => spending(each.budget), "number"],
  ];
  const all = h("a", { href: "/envelopes?status=claimed" }, "See all");
  return card("Work in flight", all, flying.length ? table(shown, flying, (each) => each.id) : empty("No agent is working just now"));
}

function refusals({ refusals }) {
  const alike = [...Map.groupBy(refusals, (each) => [each.rule, each.code, each.operation, each.agent].join()).values()];
  const shown = [
    ["Rule", ([each]) => badge(each.rule, each.code === "mandate" ? "failed" : "plain"), "name"],
    ["Kind", ([each]) => each.code.replaceAll("_", " ")],
    ["Operation", ([each]) => h("code", each.operation || "–")],
    ["Agent", ([each]) => (each.agent ? named(each.agent) : h("span.quiet", "unknown")), "name"],
    ["Times", (group) => count(group.length), "number"],
    ["Last", ([each]) => when(each.at), "number"],
  ];
  const body = alike.length ? table(shown, alike.slice(0, 10)) : empty("Nothing has been refused");
  return card("Recent refusals", "The latest 100, since the hub started", body);
}

export default function overview({ me }) {
  let range = "24 hours";
  function choose(name) {
    range = name;
    region.refresh();
  }
  function view(data) {
    const { activity, buckets, stats } = data;
    const problems = data.problems.map((text) => notice("failed", h("strong", "The hub needs attention"), h("p", text)));
    if (!stats.envelopes) return [problems, firstSteps("This hub has no envelopes yet"), activity.refusals.length > 0 && refusals(activity)];
    return [
      problems,
      me.hidden && notice("accent", "Registered agents' queues, work and spending are hidden from a stranger. ", signInLink("Sign in as the operator"), " to see them."),
      profile === "public" && notice("accent", "Throughput and spending leave out registered agents, whose accounts are their own."),
      me.agent && profile !== "public" && notice("accent", "These are the figures of ", named(me.agent), " alone, with the work that is open to any agent."),
      tiles(data, me.operator || profile === "public"),
      unserved(activity),
      h(
        "div.halves",
        { "data-key": "charts" },
        card(`Throughput (${ZONE})`, segments("Period", Object.keys(RANGES), range, choose), columns({ title: "Envelopes completed", buckets, series: COMPLETED, format: count, least: 1 })),
        card(`Spending (${ZONE})`, legend(...SPENT), columns({ title: "Spending", buckets, series: SPENT, format: usd, least: 0.01 })),
      ),
      queues(activity),
      h("div.halves", { "data-key": "work" }, inFlight(data.flying), spenders(data)),
      refusals(activity),
    ];
  }
  const region = live(() => load(range), view);
  return [heading("Overview", "What the agents are doing, and what it costs.", liveMark(), sendButton(me)), region.element];
}
