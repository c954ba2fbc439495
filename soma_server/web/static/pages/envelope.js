import { moveButton } from "../lib/actions.js";
import { get, pathTo } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count, exactUsd, moment, plural, usd } from "../lib/format.js";
import { pretty } from "../lib/json.js";
import { live, liveMark } from "../lib/live.js";
import { badge, card, chips, details, heading, legend, longText, notice, padded, prose, when } from "../lib/parts.js";
import { workerCommand } from "../lib/shell.js";
import { budgetBar, isOpen, outputText, route, stopNotice } from "../lib/work.js";
import { modelCalls } from "./envelope-calls.js";
import { contextCard } from "./envelope-context.js";
import { attempts, timeline, whyClosed } from "./envelope-history.js";
import { outputCard, outputReader } from "./envelope-output.js";
import { paymentCard, proofCard, receiptCard } from "./envelope-records.js";

function isErased({ pruned }) {
  return pruned;
}

function peerOf(name = "") {
  return name.split("@")[1];
}

function whyWaiting({ wait_reason: why, suspension, envelope }) {
  if (suspension) {
    const ends = [
      suspension.children && `${plural(suspension.children, "child", "children")} to end`,
      suspension.question_id && h("a", { href: "/decisions" }, "an answer"),
      suspension.until && moment(suspension.until),
    ];
    return notice("waiting", h("strong", "It is suspended"), h("p", "It waits for ", ends.filter(Boolean).map((end, index) => [index > 0 && ", or ", end]), "."));
  }
  if (!why) return null;
  const idle = why.reason === "no_worker";
  const behind = why.behind && [", which is ", h("a", { href: pathTo("/envelopes", why.behind) }, why.behind)];
  const start = idle && !envelope.capability?.length && workerCommand(envelope.assigned_to ?? envelope.to);
  return notice(idle ? "held" : "queued", h("strong", "Why it is queued"), h("p", why.detail, behind, why.until && [" (that ends ", when(why.until), ")"]), start);
}

function notices(found) {
  const { envelope, history } = found;
  const [to, from] = [peerOf(envelope.to), peerOf(history[0]?.agent)];
  return [
    isErased(found)
      ? notice("plain", h("strong", "Its contents were erased"), h("p", "The hub has pruned this envelope. Its history and hashes remain, and its proof still verifies."))
      : !found.signature_ok && notice("failed", h("strong", "Its signature does not verify"), h("p", "What is stored is not what was signed.")),
    envelope.status === "held" && notice("held", h("strong", `Awaiting approval of ${exactUsd(found.budget.approval_usd)}`), h("p", history[0]?.reason)),
    whyWaiting(found),
    whyClosed(found),
    stopNotice(found.summary),
    to && notice("accent", h("strong", "Remote work"), h("p", "It is for the peer ", h("bdi", to), ". Once it is dispatched, that hub decides how it ends, and this page shows what that hub has reported.")),
    from && notice("accent", h("strong", "From a peer"), h("p", "It came from the peer ", h("bdi", from), ", which is told how it ends.")),
  ];
}

function resultCard(found) {
  const { envelope: { result, status }, payment, progress, artifacts } = found;
  const quiet = (text) => h("p.quiet", text);
  let body = quiet(isOpen(status) ? "There is no result yet." : "It closed without a result.");
  if (payment?.withheld) body = notice("held", h("strong", "Withheld until it is paid for"), h("p", "The work is done. The hub keeps the result back until the payment settles."));
  else if (result !== undefined) body = longText(outputText(result), `result-${found.envelope.id}.txt`);
  else if (status === "done") body = quiet(isErased(found) ? "The result was erased." : "It is done, and gave no result.");
  const reported = isOpen(status) && progress !== undefined && [h("h3", "Progress"), longText(pretty(progress), "progress.json")];
  const returned = artifacts.length > 0 && [h("h3", "Artifacts"), artifacts.map((ref) => h("code", ref))];
  return card("Result", null, padded(body, reported, returned));
}

function requestCard({ envelope: { goal, task, input } }) {
  const given = input !== undefined && [h("h3", "Input"), longText(pretty(input), "input.json")];
  return card("Request", null, padded(h("h3", "Goal"), longText(goal, "goal.txt", prose), h("h3", "Task"), longText(task, "task.txt", prose), given));
}

function budgetCard({ envelope, budget, summary }) {
  const limited = budget.limit_usd !== undefined;
  const mandate = envelope.mandate ?? {};
  const money = (amount) => amount !== undefined && exactUsd(amount);
  const tree = h("a", { href: pathTo("/trees", summary.top_id) }, "See the tree");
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
    h("details", h("summary", "As JSON"), longText(pretty(envelope), `envelope-${envelope.id}.json`)),
  ));
}

export default function envelopePage({ me, id }) {
  const redraw = () => region.draw();
  const context = contextCard(id, me, redraw);
  const proof = proofCard(id, redraw);
  const called = modelCalls(id);

  function view(found) {
    const { envelope, history } = found, erased = isErased(found);
    const sender = envelope.sender ?? history[0]?.agent;
    const agent = envelope.claimed_by ?? envelope.assigned_to ?? envelope.to;
    const moves = found.actions.filter((move) => move !== "cancel" || !found.actions.includes("decline")).map((move) => moveButton(move, found.summary));
    const lead = [badge(envelope.status), " ", agent && route(sender, agent)];
    return [
      heading(h("span.clamp", erased ? `Envelope ${id}` : envelope.task.slice(0, 300)), lead, liveMark(), moves),
      notices(found),
      h(
        "div.columns",
        { "data-key": "columns" },
        h("div.stack", !erased && requestCard(found), resultCard(found), outputCard(found.outputs), called.card(found.called), timeline(history), attempts(found), !erased && context(envelope, peerOf(envelope.to))),
        h("div.stack", budgetCard(found), paymentCard(found.payment), receiptCard(found), proof(), detailsCard(found)),
      ),
    ];
  }
  const readOutputs = outputReader(id);
  async function load() {
    // The summary is read first. If it says that all has ended, so do the others.
    const about = await get(pathTo("/v1/summaries", id));
    const [found, outputs] = await Promise.all([get(pathTo("/v1/envelopes", id)), about.has_output ? readOutputs() : []]);
    return { ...found, ...about, outputs, called: await called.load(found) };
  }
  const region = live(load, view, { polls: ({ active }) => active });
  return [h("a.back", { href: "/envelopes" }, "Envelopes"), region.element];
}
