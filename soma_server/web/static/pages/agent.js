import { Refusal, get, pathTo, withQuery } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count, exactUsd, moment, usd } from "../lib/format.js";
import { live, liveMark, paged } from "../lib/live.js";
import { modelCard } from "../lib/models.js";
import { badge, button, card, chips, details, empty, heading, notice, padded, table, tile, when } from "../lib/parts.js";
import { workerCommand } from "../lib/shell.js";
import { loadTotals, spentBy } from "../lib/usage.js";
import { DAYS } from "./agents.js";
import { usageText } from "./envelope-records.js";

const PAGE = 15;
const BREACHES = {
  amount: "Asked for more than its budget",
  usage: "Reported usage beyond its budget",
  payee: "Named a payee that was not allowed",
  calls: "Made more calls than allowed",
  depth: "Delegated deeper than allowed",
  validity_window: "Acted after its mandate ended",
};
const WHEN = ["When", ({ evidence }) => when(evidence.at), "number"];
const RECEIPT_COLUMNS = [
  ["Envelope", ({ envelope_id: id, evidence }) => (id ? h("a", { href: pathTo("/envelopes", id) }, h("code.clip", id)) : h("code.clip", evidence.receipt.envelope_hash.slice(0, 23))), "name"],
  ["Usage", ({ evidence }) => usageText(evidence.receipt.usage)],
  WHEN,
];
const BREACH_COLUMNS = [
  ["Rule", ({ evidence }) => badge(evidence.breach, "failed"), "name"],
  ["What it did", ({ evidence }) => BREACHES[evidence.breach] ?? "Broke a mandate"],
  WHEN,
];

function evidence(agent, title, columns) {
  const load = (cursor) => get("/v1/reputation/latest", { agent, breaches: columns === BREACH_COLUMNS, limit: PAGE, cursor });
  function view(pages, more) {
    const entries = pages.flatMap((page) => page.entries);
    return card(title, "Newest first", entries.length ? table(columns, entries) : empty(`No ${title.toLowerCase()}`), more && h("footer", button(`Older ${title.toLowerCase()}`, more)));
  }
  return paged(load, view).element;
}

async function load(name) {
  const registered = (path) => (name.includes("@") ? { agents: [] } : get(path, { agent: name }));
  const [{ agents: [agent] }, activity, totals] = await Promise.all([registered("/v1/agents"), get("/v1/activity", { limit: 1000 }), loadTotals(DAYS)]);
  const own = agent?.name ?? name, queue = activity.agents.find((each) => each.agent === own), used = totals.get(own);
  if (!(agent || queue || used)) throw new Refusal({ code: "not_found", reason: `No agent is registered as ${name}, and you can see no recent work of that name.` });
  return { name: own, agent, queue, used, standing: agent && (await registered("/v1/reputation")).agents[0] };
}

function view({ name, agent, queue, used, standing }) {
  const sent = h("a.button", { href: withQuery("/envelopes", { to: name }) }, "Envelopes sent to it");
  return [
    heading(name, agent ? agent.description : "It is not registered here, so it has no key, price or reputation.", liveMark(), agent?.revoked && badge("revoked", "failed"), sent),
    queue?.wait_reasons.no_worker && notice("held", h("strong", "Its queue has no worker"), workerCommand(name)),
    h(
      "div.tiles",
      used && tile("Spent", usd(spentBy(used)), `in ${DAYS} days, on ${count(used.completed)} completed`),
      queue && tile("Queued", count(queue.queued), `and ${count(queue.in_flight)} in flight`),
      agent && [
        tile("Reputation", count(standing.reputation), `${count(standing.verified_receipts)} − 4 × ${count(standing.breaches)}`, { tone: standing.reputation < 0 && "failed" }),
        tile("Receipts", count(standing.verified_receipts), "signed by its key"),
        tile("Breaches", count(standing.breaches), "of a mandate"),
        tile("Price", exactUsd(agent.cost_per_call), "for one envelope"),
      ],
    ),
    used && modelCard(used.usage, `Its own calls, in ${DAYS} days`),
    agent && identity(agent),
  ];
}

function identity(agent) {
  const oldKeys = agent.old_keys.map((old) => h("p", h("code", old.public_key), ` ${old.revoked ? "revoked" : "retired"} ${moment(old.retired_at)}`));
  return card("Identity", null, padded(details([
    ["Public key", agent.public_key ? h("code", agent.public_key) : "none"],
    ["Earlier keys", oldKeys.length > 0 && oldKeys],
    ["Capabilities", agent.capabilities.length ? chips(agent.capabilities) : "none"],
    ["Wallet", agent.wallet && h("code", agent.wallet)],
    ["Last seen", agent.last_seen ? when(agent.last_seen) : "never"],
  ])));
}

export default function agentPage({ id }) {
  return [
    h("a.back", { href: "/agents" }, "Agents and peers"),
    live(() => load(id), view).element,
    !id.includes("@") && h("div.halves", evidence(id, "Receipts", RECEIPT_COLUMNS), evidence(id, "Breaches", BREACH_COLUMNS)),
  ];
}
