// What an envelope's receiver is handed: what fitted, and what was dropped.

import { get, pathTo } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { problem } from "../lib/live.js";
import { bar, block, button, card, chips, padded } from "../lib/parts.js";

function packed({ text, tokens, budget, sources, dropped }) {
  return [
    h("p.figure", count(tokens), h("span", ` of ${count(budget)} tokens`)),
    bar(budget, ["accent", tokens]),
    h("h3", "What fitted"),
    chips(sources),
    block(text),
    h("h3", "What was dropped"),
    dropped.length ? h("ul.plain", dropped.map(({ source, reason }) => h("li", h("code", source), ": ", reason))) : h("p.quiet", "Nothing."),
  ];
}

/** Returns a function that draws the card. Packing costs a recall, so it is done once. */
export function contextCard(id, me, redraw) {
  let asked = false, outcome;
  async function load() {
    asked = true;
    outcome = await get(pathTo("/v1/contexts", id)).catch((error) => ({ error }));
    redraw();
  }
  return (envelope, peer) => {
    if (peer) return card("Context", null, padded(h("p.quiet", "The peer packs it, from its own memory.")));
    if (!asked && (me.operator || [envelope.sender, envelope.claimed_by].includes(me.agent))) load();
    const offer = [h("p.quiet", "It is for the sender, the agent that claimed the envelope, and the operator."), h("div", button("Show the context", load))];
    const body = outcome?.error ? problem(outcome.error, load) : outcome ? packed(outcome.context) : asked ? h("p.quiet", "Packing…") : offer;
    return card("Context", "As it would be packed now", padded(body));
  };
}
