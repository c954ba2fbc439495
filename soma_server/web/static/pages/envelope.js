import { moveButton } from "../lib/actions.js";
import { get, pathTo, profile } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count, exactUsd, moment, usd } from "../lib/format.js";
import { pretty } from "../lib/json.js";
import { live, liveMark } from "../lib/live.js";
import { badge, block, card, chips, details, heading, legend, notice, padded } from "../lib/parts.js";
import { budgetBar, isOpen, route } from "../lib/work.js";
import { contextCard } from "./envelope-context.js";
import { attempts, timeline } from "./envelope-history.js";
import { paymentCard, proofCard, receiptCard } from "./envelope-records.js";

const MOVES = { held: ["approve", "decline"], queued: ["cancel"], claimed: ["cancel"], failed: ["retry"], expired: ["retry"] };

function isErased({ pruned }) {
  return pruned;
}

function peerOf(name = "") {
  return name.split("@")[1];
}

function notices(found) {
  const { envelope, history } = found;
  const [to, from] = [peerOf(envelope.to), peerOf(history[0]?.agent)];
  return [
    isErased(found)
      ? notice("plain", h("strong", "Its contents were erased"), h("p", "The hub has pruned this envelope. Its history and hashes remain, and its proof still verifies."))
      : !found.signature_ok && notice("failed", h("strong", "Its signature does not verify"), h("p", "What is stored is not what was signed.")),
    envelope.status === "held" && notice("held", h("strong", `Awaiting approval of ${exactUsd(found.budget.approval_usd)}`), h("p", history[0]?.reason)),
    found.reason && notice(envelope.status, h("strong", `Why it is ${envelope.status}`), h("p.text", found.reason)),
    to && notice("accent", h("strong", "Remote work"), h("p", "It is for the peer ", h("bdi", to), ". Once it is dispatched, that hub decides how it ends, and this page shows what that hub has reported.")),
    from && notice("accent", h("strong", "From a peer"), h("p", "It came from the peer ", h("bdi", from), ", which is told how it ends.")),
  ];
}

function resultCard(found) {
  const { envelope: { result, status }, payment, progress, artifacts } = found;
  const quiet = (text) => h("p.quiet", text);
  let body = quiet(isOpen(status) ? "There is no result yet." : "It closed without a result.");
  if (payment?.withheld) body = notice("held", h("strong", "Withheld until it is paid for"), h("p", "The work is done. The hub keeps the result back until the payment settles."));
  else if (result !== undefined) {
    const text = typeof result === "string" ? result : Object.keys(result ?? {}).join() === "text" && result.text;
    body = block(typeof text === "string" ? text : pretty(result));
  } else if (status === "done") body = quiet(isErased(found) ? "The result was erased." : "It is done, and gave no result.");
  const reported = isOpen(status) && progress !== undefined && [h("h3", "Progress"), block(pretty(progress))];
  const returned = artifacts.length > 0 && [h("h3", "Artifacts"), artifacts.map((ref) => h("code", ref))];
  return card("Result", null, padded(body, reported, returned));
}

function requestCard({ envelope: { goal, task, input } }) {
  const given = input !== undefined && [h("h3", "Input"), block(pretty(input))];
  return card("Request", null, padded(h("h3", "Goal"), h("p.text", goal), h("h3", "Task"), h("p.text", task), given));
}

function budgetCard({ envelope, budget }) {
  const limited = budget.limit_usd !== undefined;
  const mandate = envelope.mandate ?? {};
  const money = (amount) => amount !== undefined && exactUsd(amount);
  const tree = (envelope.parent_id || budget.calls > 0) && h("a", { href: pathTo("/trees", envelope.parent_id ?? envelope.id) }, "See the tree");
  return card("Budget", tree, padded(
    h("p.figure", usd(budget.spent_usd), h("span", limited ? ` spent of ${usd(budget.limit_usd)}` : " spent, with no limit of its own")),
    limited && budgetBar(budget),
    limited && budget.reserved_usd > 0 && legend(["reserved", "Reserved"]),
    details([
      ["Reserved", money(budget.reserved_usd)],
      ["Remaining", money(budget.remaining_usd)],
      ["Calls", mandate.max_calls === undefined ? budget.calls : `${budget.calls} of ${mandate.max_calls}`],
      ["Highest price", money(envelope.price_usdc)],
      ["Approval over", money(mandate.approve_over_usd)],
      ["Greatest depth", mandate.max_depth],
      ["Payees", mandate.allowed_payees && chips(mandate.allowed_payees)],
      ["Mandate ends", mandate.expires_at && moment(mandate.expires_at)],
    ]),
  ));
}

function detailsCard(found) {
  const { envelope } = found;
  return card("Details", null, padded(
    details([
      ["Id", h("code", envelope.id)],
      ["Parent", envelope.parent_id && h("a", { href: pathTo("/envelopes", envelope.parent_id) }, h("code", envelope.parent_id))],
      ["Sent", envelope.created_at && moment(envelope.created_at)],
      ["Deliver by", envelope.ttl_s !== undefined && moment(Math.max(envelope.created_at, envelope.not_before ?? 0) + envelope.ttl_s)],
      ["Visibility", envelope.visibility],
      ["Capabilities", envelope.capability?.length > 0 && chips(envelope.capability)],
      ["Routing", envelope.routing?.reason],
      ["Token budget", envelope.token_budget && count(envelope.token_budget)],
      ["Signature", !isErased(found) && badge(found.signature_ok ? "verifies" : "fails", found.signature_ok ? "done" : "failed")],
      ["Key", envelope.signature && h("code", envelope.signature.public_key)],
    ]),
    h("details", h("summary", "As JSON"), block(pretty(envelope))),
  ));
}

export default function envelopePage({ me, id }) {
  const redraw = () => region.draw();
  const context = contextCard(id, me, redraw);
  const proof = proofCard(id, redraw);

  function view(found) {
    const { envelope, history } = found, erased = isErased(found);
    const sender = envelope.sender ?? history[0]?.agent;
    const agent = envelope.claimed_by ?? envelope.assigned_to ?? envelope.to;
    const retried = history.some((event) => event.move === "retried_as");
    const moves = (erased || retried ? [] : MOVES[envelope.status] ?? []).map((move) => moveButton(move, { ...envelope, budget: found.budget }, region.refresh));
    const lead = [badge(envelope.status), " ", agent && route(sender, agent)];
    const mark = (isOpen(envelope.status) || profile === "public") && liveMark(region);
    return [
      heading(h("span.clamp", erased ? `Envelope ${id}` : envelope.task.slice(0, 300)), lead, mark, moves),
      notices(found),
      h(
        "div.columns",
        { "data-key": "columns" },
        h("div.stack", !erased && requestCard(found), resultCard(found), timeline(history), attempts(found), !erased && context(envelope, peerOf(envelope.to))),
        h("div.stack", budgetCard(found), paymentCard(found.payment), receiptCard(found), proof(), detailsCard(found)),
      ),
    ];
  }
  const polls = ({ envelope, payment, budget }) => isOpen(envelope.status) || payment?.withheld || budget.reserved_usd > 0;
  const region = live(() => get(pathTo("/v1/envelopes", id)), view, { polls });
  return [h("a.back", { href: "/envelopes" }, "Envelopes"), region.element];
}
