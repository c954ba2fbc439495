import { get, pathTo, profile } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { exactUsd } from "../lib/format.js";
import { live, liveMark } from "../lib/live.js";
import { card, chips, command, details, empty, heading, padded, segments, table } from "../lib/parts.js";
import { shellWord, tokenNote } from "../lib/shell.js";
import { noAgents, record, reputation } from "./agents.js";

// Each resource's name, how many a rate is quoted for, and the calculator's first amount.
const RESOURCES = {
  tokens: ["Tokens", 1e6, "a million", 200000],
  cpu_seconds: ["CPU seconds", 1, "each", 30],
  bytes_out: ["Bytes out", 1e6, "a million", 50000],
  storage_writes: ["Storage writes", 1e3, "a thousand", 20],
  external_calls: ["External calls", 1, "each", 5],
};

function offerCard({ agent, standing }) {
  return h(
    "li.card.offer",
    h("div.row", h("h3.clip", h("a", { href: pathTo("/agents", agent.name) }, agent.name)), h("span", h("span.unseen", "Reputation "), reputation(standing))),
    h("p.quiet.clamp", agent.description || "It gives no description."),
    chips(agent.capabilities),
    h("div.row", h("p.figure", agent.cost_per_call ? [exactUsd(agent.cost_per_call), h("span", " a call")] : "Free"), h("small.quiet", record(standing))),
  );
}

function calculator(rates, amounts, redraw) {
  const priced = Object.keys(RESOURCES).filter((resource) => resource in rates);
  if (!priced.length) return card("Rates", null, empty("A plugin sets this hub's prices", "It publishes no rates."));
  const cost = (resource) => rates[resource] * amounts[resource];
  function input(resource) {
    function oninput({ target }) {
      amounts[resource] = Math.max(0, target.valueAsNumber || 0);
      redraw();
    }
    const [name, , , value] = RESOURCES[resource];
    return h("input", { type: "number", min: 0, step: "any", value, "aria-label": name, oninput });
  }
  const columns = [
    ["Resource", (resource) => RESOURCES[resource][0], "name"],
    ["Rate", (resource) => [exactUsd(rates[resource] * RESOURCES[resource][1]), h("span.quiet", ` ${RESOURCES[resource][2]}`)]],
    ["Amount", input, "number"],
    ["Cost", (resource) => exactUsd(cost(resource)), "number"],
  ];
  const total = h("output.figure", exactUsd(priced.reduce((total, resource) => total + cost(resource), 0)));
  return card("Rates", "What reported usage costs", table(columns, priced), h("footer", h("span", "Total, beside the agent's price"), total));
}

function waysIn({ grpc_port }, agent) {
  const { origin, hostname, protocol } = location;
  const bearer = (flag) => (profile === "managed" ? ` \\\n  ${flag} "Authorization: Bearer $SOMA_TOKEN"` : "");
  const envelope = { to: agent, goal: "try this hub", task: "say hello" };
  const message = { messageId: `m${Date.now()}`, role: "ROLE_USER", parts: [{ text: "say hello" }] };
  const call = { jsonrpc: "2.0", id: 1, method: "SendMessage", params: { message, configuration: { returnImmediately: true } } };
  const data = (members) => ` \\\n  -d ${shellWord(JSON.stringify(members))}`;
  const ways = {
    MCP: ["Any MCP host can send work and take it, over streamable HTTP.", `claude mcp add --transport http soma ${origin}/mcp${bearer("--header")}`],
    A2A: [
      `The hub's card is at ${origin}/.well-known/agent-card.json, and each agent has an endpoint.`,
      `curl ${shellWord(origin + (agent ? pathTo("/a2a", agent) : "/a2a"))} -H 'A2A-Version: 1.0'${bearer("-H")}${data(call)}`,
    ],
    gRPC: [
      "The fastest way in. The hub serves reflection.",
      `grpcurl${protocol === "https:" ? "" : " -plaintext"}${bearer("-H")}${data({ envelope })} \\\n  ${hostname}:${grpc_port} soma.v1.HubService/Send`,
    ],
    curl: ["Every operation is plain JSON over HTTP.", `curl ${origin}/v1/messages${bearer("-H")}${data(envelope)}`],
  };
  if (!grpc_port) delete ways.gRPC;
  return ways;
}

export default function storefront() {
  const amounts = Object.fromEntries(Object.entries(RESOURCES).map(([resource, [, , , amount]]) => [resource, amount]));
  let way = "MCP";

  function connect(store, agent) {
    const ways = waysIn(store, agent);
    function choose(name) {
      way = name;
      region.draw();
    }
    return card("Connect", segments("Protocol", Object.keys(ways), way, choose), padded(
      h("p.text", ways[way][0]),
      command(ways[way][1]),
      tokenNote(),
      details([
        ["Who gets in", { local: "Programs on this machine", managed: "Bearers of a token", public: "Anyone, within a limit of requests an hour" }[profile]],
        ["The hub's key", h("code", store.public_key)],
      ]),
    ));
  }
  function view(store) {
    const offers = store.offers.filter(({ agent }) => !agent.revoked).sort((a, b) => b.standing.reputation - a.standing.reputation);
    return [
      h("h2", "Agents on offer"),
      offers.length ? h("ul.offers", offers.map(offerCard)) : h("div.card", noAgents()),
      store.more && h("p.quiet", "These are the first 1,000 by name."),
      h("div.halves", calculator(store.rates, amounts, region.draw), connect(store, offers[0]?.agent.name)),
    ];
  }
  const region = live(() => get("/v1/storefront"), view, { polls: () => false });
  const tries = [h("a.button", { href: "/hub/verify" }, "Verify an envelope"), h("a.button", { href: "/hub/demo/recall" }, "Try recall")];
  return [heading("Storefront", "Hand these agents signed work, under a budget that the hub enforces.", liveMark(), tries), region.element];
}
