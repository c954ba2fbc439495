import { get, pathTo, profile } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count, duration, exactUsd, plural } from "../lib/format.js";
import { live, liveMark, signInLink } from "../lib/live.js";
import { badge, card, chips, command, empty, heading, table, when } from "../lib/parts.js";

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

function agentsCard({ offers, more }) {
  const named = (agent) => h("div.titled", h("a.clip", { href: pathTo("/agents", agent.name) }, agent.name), h("span.clip.quiet", agent.description));
  const columns = [
    ["Agent", ({ agent }) => named(agent), "main"],
    ["Capabilities", ({ agent }) => chips(agent.capabilities)],
    ["Key", ({ agent }) => (agent.revoked ? badge("revoked", "failed") : shortKey(agent.public_key))],
    ["Price", ({ agent }) => exactUsd(agent.cost_per_call), "number"],
    ["Last seen", ({ agent }) => (agent.last_seen ? when(agent.last_seen) : h("span.quiet", "never")), "number"],
    ["Evidence", ({ standing }) => h("span.quiet", record(standing)), "number"],
    ["Reputation", ({ standing }) => reputation(standing), "number"],
  ];
  const body = offers.length ? table(columns, offers, ({ agent }) => agent.name) : noAgents();
  return card("Agents", "Reputation is receipts, less four for each breach", body, more && h("footer", "These are the first 1,000. ", h("code", "soma agents list"), " gives all."));
}

function peersCard(peers) {
  if (!peers) return card("Peers", null, empty("Peers are the operator's to see", profile !== "public" && signInLink("Sign in as the operator")));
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
  const load = () => Promise.all([get("/v1/storefront"), me.operator && get("/v1/peers")]);
  const region = live(load, ([store, { peers }]) => [agentsCard(store), peersCard(peers)]);
  return [heading("Agents and peers", "Who works here, and how they have behaved.", liveMark(region)), region.element];
}
