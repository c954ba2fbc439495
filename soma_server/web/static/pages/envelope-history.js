// An envelope's events, and the attempts that they add up to.

import { pathTo } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { duration, moment } from "../lib/format.js";
import { pretty } from "../lib/json.js";
import { badge, card, longText, named, notice, prose, table } from "../lib/parts.js";

// Each move's name and tone. Any other is shown as the hub spells it.
const EVENTS = {
  send: ["Sent", "queued"],
  approve: ["Approved", "done"],
  route: ["Routed", "queued"],
  claim: ["Claimed", "claimed"],
  suspend: ["Suspended", "waiting"],
  wake: ["Woken", "queued"],
  dispatch: ["Dispatched to its peer", "claimed"],
  spend: ["Spent", "spent"],
  reserve: ["Reserved", "spent"],
  settle: ["Settled", "spent"],
  parked: ["Waits for a standing budget", "queued"],
  payment: ["Payment", "spent"],
  complete: ["Completed", "done"],
  fail: ["Attempt failed", "failed"],
  lapse: ["Lease lapsed", "failed"],
  model_call: ["Called a model", "fourth"],
  step: ["Recorded a step", "plain"],
  ask: ["Asked", "held"],
  answer: ["Answered", "done"],
  usage: ["Reported usage", "spent"],
  overrun: ["Went over its budget", "failed"],
  release: ["Queued again", "queued"],
  give_up: ["Failed", "failed"],
  decline: ["Declined", "declined"],
  pass: ["Passed over", "declined"],
  cancel: ["Cancelled", "cancelled"],
  expire: ["Expired", "expired"],
  retried_as: ["Retried as", "queued"],
  retry_of: ["A retry of", "queued"],
};
const OPERATOR = "*operator";
const ENDINGS = ["complete", "fail", "lapse", "give_up", "suspend", "decline", "pass", "cancel", "expire"];

function described({ move }) {
  return EVENTS[move] ?? [move.replaceAll("_", " "), "plain"];
}

/** The operator gets a badge, which no agent's name can look like. */
function by({ agent }, linked) {
  if (agent === OPERATOR) return h("span.quiet", " by ", badge("the operator", "plain"));
  return agent && !linked && h("span.quiet", " by ", named(agent));
}

export function timeline(history) {
  const entries = history.map((event, index) => {
    const [name, tone] = described(event);
    const linked = ["retried_as", "retry_of"].includes(event.move);
    const reason = event.reason && (linked ? prose(h("a", { href: pathTo("/envelopes", event.reason) }, event.reason)) : longText(event.reason, "reason.txt", prose));
    return h(
      "li",
      { "data-tone": tone },
      h("div", h("strong", name), by(event, linked), reason, event.output !== undefined && longText(pretty(event.output), "late-result.json")),
      h("time", { title: moment(event.at) }, index ? `+${duration(Math.max(0, event.at - history[0].at))}` : moment(event.at)),
    );
  });
  return card("History", null, h("ol.timeline", entries));
}

/** Why it closed without a result, and then each failed attempt's own reason. */
export function whyClosed({ history, envelope, reason, pruned }) {
  if (!reason || pruned) return null;
  const failures = history.filter((event) => ["fail", "lapse"].includes(event.move));
  const closing = history.find((event) => event.status === envelope.status);
  const each = failures.map((event) => h("li", h("p.quiet.note", `Attempt ${event.attempt}`), longText(event.reason || "It gave no reason.", `attempt-${event.attempt}.txt`, prose)));
  const summary = closing.reason ? longText(closing.reason, "reason.txt", prose) : h("p", described(closing)[0], by(closing));
  return notice(envelope.status, h("strong", `Why it ${["failed", "expired"].includes(envelope.status) ? "" : "is "}${envelope.status}`), summary, each.length > 0 && h("ul.plain.reasons", each));
}

export function attempts({ history, envelope }) {
  const made = history.flatMap((start, index) => {
    if (!["claim", "dispatch"].includes(start.move)) return [];
    return { start, end: history.slice(index).find((event) => ENDINGS.includes(event.move)) };
  });
  const columns = [
    ["Attempt", ({ start }) => `#${start.attempt}`],
    ["Agent", ({ start }) => named(start.agent), "name"],
    ["Outcome", ({ end }) => (end ? badge(...described(end)) : badge("Running", "claimed"))],
    ["Took", ({ start, end }) => duration(Math.max(0, (end?.at ?? Date.now() / 1000) - start.at)), "number"],
  ];
  return made.length > 0 && card("Attempts", envelope.task && `At most ${envelope.max_attempts ?? 3} may fail`, table(columns, made));
}
