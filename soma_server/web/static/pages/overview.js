import { sendButton } from "../lib/actions.js";
import { get, profile, withQuery } from "../lib/api.js";
import { columns } from "../lib/chart.js";
import { h } from "../lib/dom.js";
import { count, duration, plural, sum, usd } from "../lib/format.js";
import { live, liveMark, signInLink } from "../lib/live.js";
import { badge, bar, card, command, empty, heading, legend, notice, table, tile, when } from "../lib/parts.js";
import { route, spending, titled } from "../lib/work.js";

const LISTED = 6;
const BY_HOUR = { period: "hour", seconds: 3600, label: { hour: "2-digit", minute: "2-digit", hourCycle: "h23" } };
const BY_DAY = { period: "day", seconds: 86400, label: { month: "short", day: "numeric", timeZone: "UTC" } };
const RANGES = {
  "24 hours": { ...BY_HOUR, length: 24 },
  "7 days": { ...BY_DAY, length: 7 },
  "30 days": { ...BY_DAY, length: 30 },
};
const COMPLETED = [["accent", "Completed", ({ rows }) => sum(rows, (row) => row.completed)]];
const SPENT = [
  ["spent", "Prices", ({ rows }) => sum(rows, (row) => row.prices_usd)],
  ["fourth", "Models", ({ rows }) => sum(rows, (row) => row.usage.model_usd)],
  ["second", "Spends", ({ rows }) => sum(rows, (row) => row.spent_usd)],
  ["third", "Usage", ({ rows }) => sum(rows, (row) => row.usage.reported_usd)],
];

async function loadBuckets({ period, seconds, length, label }) {
  const since = (Math.floor(Date.now() / 1000 / seconds) - length + 1) * seconds;
  const byPeriod = Map.groupBy((await get("/v1/usage", { period, since })).rows, (row) => row.period);
  const spelling = new Intl.DateTimeFormat(undefined, label);
  return Array.from({ length }, (_, index) => {
    const start = new Date(1000 * (since + index * seconds));
    return { label: spelling.format(start), rows: byPeriod.get(start.toISOString().slice(0, period === "hour" ? 13 : 10)) ?? [] };
  });
}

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

function tiles({ activity, stats, buckets, range }) {
  const { held, queued, claimed, failed } = stats.by_status;
  const over = (series) => sum(series, ([, , value]) => sum(buckets, value));
  const inState = (status) => ({ href: withQuery("/envelopes", { status }) });
  const age = activity.total.oldest_age_s;
  return h(
    "div.tiles",
    tile("Queued", count(queued), age ? `oldest ${duration(age)}` : "waiting for a claim", inState("queued")),
    tile("In flight", count(claimed), "claimed by agents", inState("claimed")),
    tile("Held", count(held), "awaiting approval", { href: "/trees", tone: held > 0 && "held" }),
    tile("Failed", count(failed), `of ${plural(stats.envelopes, "envelope")}`, inState("failed")),
    tile("Completed", count(over(COMPLETED)), `in ${range}`, inState("done")),
    tile("Spent", usd(over(SPENT)), `in ${range}`),
  );
}

function queues({ agents }) {
  const open = (each) => each.queued + each.in_flight + each.held;
  const most = Math.max(...agents.map(open));
  const figure = (name) => (each) => (each[name] ? count(each[name]) : h("span.quiet", "0"));
  const shown = [
    ["Agent", ({ agent }) => h("a.clip", { href: withQuery("/envelopes", { to: agent }) }, agent === "*" ? "any agent" : agent), "name"],
    ["Load", (each) => bar(most, ["claimed", each.in_flight], ["queued", each.queued], ["held", each.held]), "load"],
    ["In flight", figure("in_flight"), "number"],
    ["Queued", figure("queued"), "number"],
    ["Held", figure("held"), "number"],
    ["Oldest", (each) => (each.oldest_age_s ? duration(each.oldest_age_s) : h("span.quiet", "–")), "number"],
  ];
  const key = legend(["claimed", "In flight"], ["queued", "Queued"], ["held", "Held"]);
  return card("Queues by agent", key, agents.length ? table(shown, agents, (each) => each.agent) : empty("Every queue is empty"));
}

function inFlight(flying) {
  const shown = [
    ["Task", (each) => titled(each), "main"],
    ["Route", (each) => route(each.sender, each.agent)],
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
    ["Agent", ([each]) => h("bdi", each.agent || h("span.quiet", "unknown"))],
    ["Times", (group) => count(group.length), "number"],
    ["Last", ([each]) => when(each.at), "number"],
  ];
  const body = alike.length ? table(shown, alike.slice(0, 10)) : empty("Nothing has been refused");
  return card("Recent refusals", "The latest 100, since the hub started", body);
}

function firstSteps() {
  const hub = `SOMA_URL=${location.origin} ${profile === "managed" ? "SOMA_TOKEN=$TOKEN " : ""}`;
  const send = command(`${hub}soma send --to research --goal "choose a queue" --task "compare three of them"`);
  return h("div.card.welcome", empty("This hub has no envelopes yet", "Send the first one, and it will show here.", send));
}

export default function overview({ me }) {
  let range = "24 hours";
  function chooser() {
    const choose = (name) => () => {
      range = name;
      region.refresh();
    };
    const choices = Object.keys(RANGES).map((name) => h("button", { "aria-pressed": `${name === range}`, onclick: choose(name) }, name));
    return h("div.segments", { role: "group", "aria-label": "Period" }, choices);
  }
  function view(data) {
    const { activity, buckets, stats } = data;
    const problems = data.problems.map((text) => notice("failed", h("strong", "The hub needs attention"), h("p", text)));
    if (!stats.envelopes) return [problems, firstSteps(), activity.refusals.length > 0 && refusals(activity)];
    return [
      problems,
      me.hidden && notice("accent", "Registered agents' queues, work and spending are hidden from a stranger. ", signInLink("Sign in as the operator"), " to see them."),
      profile === "public" && notice("accent", "Throughput and spending leave out registered agents, whose accounts are their own."),
      tiles(data),
      h(
        "div.halves",
        { "data-key": "charts" },
        card("Throughput", chooser(), columns({ title: "Envelopes completed", buckets, series: COMPLETED, format: count, least: 1 })),
        card("Spending", legend(...SPENT), columns({ title: "Spending", buckets, series: SPENT, format: usd, least: 0.01 })),
      ),
      h("div.halves", { "data-key": "work" }, queues(activity), inFlight(data.flying)),
      refusals(activity),
    ];
  }
  const region = live(() => load(range), view);
  return [heading("Overview", "What the agents are doing, and what it costs.", liveMark(region), sendButton(me)), region.element];
}
