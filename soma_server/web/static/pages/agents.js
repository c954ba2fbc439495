import { get, pathTo } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count, duration, exactUsd, plural, usd } from "../lib/format.js";
import { live, liveMark } from "../lib/live.js";
import { operatorOnly } from "../lib/operator.js";
import { badge, card, chips, command, empty, heading, table, when } from "../lib/parts.js";
import { loadTotals, spentBy } from "../lib/usage.js";

export const DAYS = 30;

export function reputation({ reputation, breaches }) {
  return badge(`${reputation > 0 ? "+" : ""}${count(reputation)}`, reputation < 0 ? "failed" : breaches ? "held" : reputation ? "done" : "plain");
}

export function record({ verified_receipts, breaches }) {
  return `${plural(verified_receipts, "receipt")}, ${plural(breaches, "breach", "breaches")}`;
}

export function noAgents() {
  return empty("No agent is registered", "Registering binds a name to a key, and lets it earn a reputation.", command("soma agents register reviewer --capability review --cost 0.02"));
}

function shortKey(key) {
  return key ? h("code", { title: key }, `${key.slice(0, 12)}…`) : h("span.quiet", "none");
}

/** Every agent that is registered, has open work or has done some, with the dearest first. */
function everyAgent({ offers }, activity, totals) {
  const registered = new Map(offers.map((offer) => [offer.agent.name, offer]));
  const queues = new Map(activity.agents.filter(({ agent }) => agent !== "*").map((queue) => [queue.agent, queue]));
  const names = new Set([...registered.keys(), ...queues.keys(), ...totals.keys()]);
  const rows = [...names].map((name) => ({ name, ...registered.get(name), queue: queues.get(name), spent: totals.has(name) ? spentBy(totals.get(name)) : 0 }));
  return rows.sort((a, b) => b.spent - a.spent || a.name.localeCompare(b.name));
}

function work({ agent, queue }) {
  const open = [["in_flight", "in flight"], ["queued", "queued"], ["held", "held"], ["waiting", "waiting"]].filter(([state]) => queue?.[state]);
  const counts = open.map(([state, words]) => h("span.chip", `${count(queue[state])} ${words}`));
  return h("span.chips", agent?.revoked && badge("revoked", "failed"), queue?.wait_reasons.no_worker && badge("no worker", "held"), counts);
}

function agentsCard(store, activity, totals, me) {
  const none = (text = "–") => h("span.quiet", text);
  const about = ({ name, agent }) => (agent ? agent.description || agent.capabilities.join(", ") : name.includes("@") ? "At a peer" : "Not registered");
  // Only the operator, and the agent itself, can read a registered agent's accounts.
  const isPrivate = ({ name, agent }) => !me.operator && (me.agent ? name !== me.agent : agent);
  const columns = [
    ["Agent", (row) => h("div.titled", h("a.clip", { href: pathTo("/agents", row.name), title: row.name }, row.name), h("span.clip.quiet", about(row))), "main"],
    ["Open work", work],
    [`Spent in ${DAYS} days`, (row) => (isPrivate(row) ? none("private") : usd(row.spent)), "number"],
    ["Price", ({ agent }) => (agent ? exactUsd(agent.cost_per_call) : none()), "number"],
    ["Last seen", ({ agent }) => (agent?.last_seen ? when(agent.last_seen) : none(agent && "never")), "number"],
    ["Reputation", ({ standing }) => (standing ? h("span", { title: record(standing) }, reputation(standing)) : none()), "number"],
  ];
  const rows = everyAgent(store, activity, totals);
  const body = rows.length ? table(columns, rows, ({ name }) => name) : noAgents();
  return card("Agents", "Reputation is receipts, less four for each breach", body, store.more && h("footer", h("span", "Of the registered, these are the first 1,000. ", h("code", "soma agents list"), " gives all.")));
}

function peersCard(peers) {
  if (!peers) return card("Peers", null, operatorOnly("Peers"));
  const columns = [
    ["Peer", (peer) => h("div.titled", h("strong", peer.name), h("span.clip.quiet", peer.address), peer.problems.map((text) => h("span.text", text))), "main"],
    ["State", (peer) => (peer.problems.length ? badge("trouble", "failed") : peer.reached_at ? badge("reached", "done") : badge("not reached yet", "plain"))],
    ["Key", (peer) => shortKey(peer.public_key)],
    ["May address", (peer) => (peer.agents.length ? chips(peer.agents) : "every agent")],
    ["Outbox", (peer) => (peer.outbox ? `${count(peer.outbox)}, for ${duration(peer.lag_s)}` : "empty"), "number"],
    ["Last seen", (peer) => (peer.reached_at ? when(peer.reached_at) : h("span.quiet", "never")), "number"],
  ];
  const nothing = empty("No peer is pinned", "Pin another hub, and agents here can send work to agents there.", command("soma peer add NAME HOST:GRPC_PORT PUBLIC_KEY"));
  return card("Peers", null, peers.length ? table(columns, peers, (peer) => peer.name) : nothing);
}

export default function agents({ me }) {
  const load = () => Promise.all([get("/v1/storefront"), get("/v1/activity", { limit: 1000 }), loadTotals(DAYS), me.operator && get("/v1/peers")]);
  const region = live(load, ([store, activity, totals, { peers }]) => [agentsCard(store, activity, totals, me), peersCard(peers)]);
  return [heading("Agents and peers", "Who works here, what they spend, and how they have behaved.", liveMark()), region.element];
}
