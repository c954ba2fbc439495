// What a person can do to work. Each action is confirmed in a dialog, which shows any refusal.

import { pathTo, post, profile } from "./api.js";
import { ask } from "./dialog.js";
import { h } from "./dom.js";
import { idsByContent } from "./forms.js";
import { exactUsd } from "./format.js";
import { refreshAll } from "./live.js";
import { button, field, named, notice } from "./parts.js";
import { workerCommand } from "./shell.js";

const MOVES = {
  approve: ["Approve", "Approving puts it in the queue, and covers this amount, and no more.", "primary"],
  decline: ["Decline", "It closes, and what is reserved for it returns to its parent.", "danger"],
  cancel: ["Cancel", "All that is open in it and below it closes. Money that was spent stays spent.", "danger"],
  retry: ["Retry", "The hub sends a copy, which gets what is left of this one's budget.", "primary"],
};

function grant({ agent, budget }) {
  if (budget.approval_usd === undefined) return null;
  const use = budget.limit_usd === undefined ? ["That is the price of ", named(agent), "."] : [named(agent), " may spend that much, with all that it delegates."];
  return h("p", "It asks for ", h("strong", exactUsd(budget.approval_usd)), ". ", use);
}

/** `summary` is as `/v1/search` gives it. */
export function moveButton(move, summary, size = "") {
  const [label, effect, kind] = MOVES[move], { id, task } = summary;
  async function submit(values) {
    const reply = await post(`/v1/${move}`, { id, ...values });
    if (move === "retry") location.assign(pathTo("/envelopes", reply.id));
    else refreshAll();
  }
  const open = () => {
    const reason = move !== "retry" && field("Reason", h("input", { name: "reason" }), "Optional. It goes into the history.");
    const body = [h("p.quote", h("span.clip", task), h("code", id)), grant(summary), h("p", effect), reason];
    ask(`${label} this envelope?`, body, [`${label} envelope`, kind], submit);
  };
  return button(label, open, `${size} ${kind === "primary" ? kind : ""}`);
}

function envelopeOf({ max_cost_usd, token_budget, ...texts }) {
  const envelope = Object.fromEntries(Object.entries(texts).filter(([, text]) => text.trim()));
  if (max_cost_usd) envelope.mandate = { max_cost_usd: Number(max_cost_usd) };
  if (token_budget) envelope.token_budget = Number(token_budget);
  return envelope;
}

function sentWithWarnings(id, to, warnings) {
  const unseen = warnings.some((text) => text.includes("never seen"));
  const start = unseen && [h("p", "If the name is right, start its worker. If not, correct it and send again."), workerCommand(to)];
  const open = h("a", { href: pathTo("/envelopes", id) }, "Open the envelope");
  return notice("held", h("strong", "Sent, with a warning"), warnings.map((text) => h("p", text)), start, open);
}

function openSend(me) {
  // One id for each content, so that sending again after a lost reply makes no second envelope.
  const idOf = idsByContent();
  const input = (name, more) => h("input", { name, autocomplete: "off", ...more });
  const body = [
    profile === "public" && notice("held", "Anyone can read what is sent to this public node."),
    field("Goal", input("goal", { required: true, placeholder: "Why the work is wanted" })),
    field("Task", h("textarea", { name: "task", required: true, rows: 3, placeholder: "What to do" })),
    h(
      "div.pair",
      field("To", input("to", { placeholder: "any agent" })),
      field("From", input("sender", { placeholder: me.agent || "anonymous" })),
      field("Spending limit in USD", input("max_cost_usd", { type: "number", min: 0, step: "any", placeholder: "none" })),
      field("Token budget", input("token_budget", { type: "number", min: 1, placeholder: "2000" })),
    ),
    field("Recall into its context", input("context_query", { placeholder: "nothing" })),
  ];
  ask("Send an envelope", body, ["Send", "primary"], async (values) => {
    const { id, warnings } = await post("/v1/messages", { id: idOf(values), ...envelopeOf(values) });
    return warnings.length ? sentWithWarnings(id, values.to.trim(), warnings) : location.assign(pathTo("/envelopes", id));
  });
}

export function sendButton(me) {
  return button("Send an envelope", () => openSend(me), "primary");
}
