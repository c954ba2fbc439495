// An envelope's payment, receipt and proof.

import { get, pathTo } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count, exactUsd, plural } from "../lib/format.js";
import { pretty } from "../lib/json.js";
import { problem } from "../lib/live.js";
import { badge, button, card, details, download, notice, padded } from "../lib/parts.js";
import { checkProof } from "../verify/proof.js";

const PAYMENT_TONES = { settled: "done", failed: "failed", void: "plain", declared: "plain" };

function code(text) {
  return text && h("code", text);
}

export function paymentCard(payment) {
  return payment && card("Payment", badge(payment.state, PAYMENT_TONES[payment.state] ?? "held"), padded(
    payment.state === "declared" && h("p.quiet", "It was only declared. The hub has seen no money move."),
    details([
      ["Amount", exactUsd(payment.amount_usdc)],
      ["Reason", payment.reason],
      ["Asset", code(payment.asset)],
      ["Network", code(payment.network)],
      ["Payer", code(payment.payer)],
      ["Payee", code(payment.pay_to)],
      ["Transaction", code(payment.transaction)],
    ]),
  ));
}

const RESOURCES = { tokens: "token", cpu_seconds: "CPU second", bytes_out: ["byte out", "bytes out"], storage_writes: "storage write", external_calls: "external call" };

export function usageText(usage) {
  const used = Object.entries(usage).filter(([, amount]) => amount);
  const told = ([resource, amount]) => (amount < 0.001 ? `<0.001 ${RESOURCES[resource]}s` : plural(amount, ...[RESOURCES[resource]].flat()));
  return used.map(told).join(", ") || "none";
}

export function receiptCard({ receipt, envelope }) {
  if (!receipt) return envelope.status === "done" && card("Receipt", null, padded(h("p.quiet", "Its executor signed none.")));
  return card("Receipt", badge("signed", "done"), padded(details([
    ["By", h("bdi", receipt.agent)],
    ["Usage", usageText(receipt.usage)],
    ["Result", code(receipt.result_hash)],
    ["Key", code(receipt.public_key)],
  ])));
}

/** Returns a function that draws the card. A proof is made only when it is asked for. */
export function proofCard(id, redraw) {
  let outcome = () => null;
  const withProof = (use) => async () => {
    try {
      await use((await get(pathTo("/v1/history/proofs", id))).proof);
    } catch (error) {
      outcome = () => problem(error);
    }
    redraw();
  };
  const check = withProof(async (proof) => {
    const { size } = await checkProof(proof);
    const text = `This browser found ${plural(proof.events.length, "event")} in a signed history of ${count(size)}.`;
    outcome = () => notice("done", h("strong", "The proof verifies"), h("p", text));
  });
  const save = withProof((proof) => download(`proof-${id}.json`, pretty(proof)));
  return () => card("Proof", null, padded(
    h("p.quiet", "One file shows anyone what became of this envelope, offline. It holds the contents too."),
    h("div.tools", isSecureContext && button("Check it here", check), button("Download", save)),
    h("div", { role: "status" }, outcome()),
  ));
}
