// What a person can do to work. Each action is confirmed in a dialog, which shows any refusal.

import { toHex } from "../verify/bytes.js";
import { pathTo, post, profile } from "./api.js";
import { h } from "./dom.js";
import { exactUsd } from "./format.js";
import { problem } from "./live.js";
import { button, field, notice } from "./parts.js";

const MOVES = {
  approve: ["Approve", "It is queued. The approval covers this amount, and no more.", "primary"],
  decline: ["Decline", "It closes, and what is reserved for it returns to its parent.", "danger"],
  cancel: ["Cancel", "It closes, with all that is open below it. Money that was spent stays spent.", "danger"],
  retry: ["Retry", "The hub sends a copy, which gets what is left of this one's budget.", "primary"],
};

/** `submit` gets the form's values. If it returns something, that stays in the dialog to be read. */
function ask(title, body, [label, kind], submit) {
  const outcome = h("div");
  const confirm = h("button", { class: kind }, label);
  async function onsubmit(event) {
    event.preventDefault();
    if (confirm.ariaDisabled) return;
    confirm.ariaDisabled = "true";
    const shown = await submit(Object.fromEntries(new FormData(event.target))).catch((error) => problem(error));
    confirm.ariaDisabled = null;
    if (shown) outcome.replaceChildren(shown);
    else dialog.close();
  }
  const buttons = h("div.tools", button("Close", () => dialog.close()), confirm);
  const form = h("form.stack", { onsubmit }, h("h2", title), body, outcome, buttons);
  const dialog = h("dialog", { "aria-label": title, onclose: () => dialog.remove() }, form);
  document.body.append(dialog);
  dialog.showModal();
}

export function moveButton(move, { id, task, budget }, done, size = "") {
  const [label, effect, kind] = MOVES[move];
  async function submit(values) {
    const reply = await post(`/v1/${move}`, { id, ...values });
    if (move === "retry") location.assign(pathTo("/envelopes", reply.id));
    else done();
  }
  const open = () => {
    const reason = move !== "retry" && field("Reason", h("input", { name: "reason" }), "Optional. It goes into the history.");
    const amount = budget?.approval_usd !== undefined && h("p", "It asks for ", h("strong", exactUsd(budget.approval_usd)), ".");
    const body = [h("p.quote", h("span.clip", task), h("code", id)), amount, h("p", effect), reason];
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

function openSend(me) {
  // Chosen here, so that sending again after a lost reply makes no second envelope.
  const id = toHex(crypto.getRandomValues(new Uint8Array(8)));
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
    const { warnings } = await post("/v1/messages", { id, ...envelopeOf(values) });
    const href = pathTo("/envelopes", id);
    if (!warnings.length) return location.assign(href);
    return notice("held", h("strong", "Sent, with a warning"), warnings.map((text) => h("p", text)), h("a", { href }, "Open the envelope"));
  });
}

export function sendButton(me) {
  return button("Send an envelope", () => openSend(me), "primary");
}
