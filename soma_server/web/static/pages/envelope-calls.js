// An envelope's own calls to models.

import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { clockTime, count, elapsed, exactUsd, usd } from "../lib/format.js";
import { refreshAll } from "../lib/live.js";
import { badge, button, card, named, table } from "../lib/parts.js";

const FIRST_SHOWN = 20;
const PAGE = 1000;
const MARKS = {
  estimated: ["held", "The provider's own usage never came, so the charge is a bound."],
  replayed: ["done", "It got the recorded reply of an interrupted run, and cost nothing."],
};

export function statusBadge(status) {
  return badge(status ? `HTTP ${status}` : "no reply", status >= 200 && status < 300 ? "done" : "failed");
}

function about(call) {
  const marks = Object.entries(MARKS).filter(([mark]) => call[mark]).map(([mark, [tone]]) => badge(mark, tone));
  const failed = (call.http_status < 200 || call.http_status >= 300) && statusBadge(call.http_status);
  const note = `${call.provider} · attempt ${call.attempt} · ${clockTime(call.started_at)}`;
  return h("div.titled", h("div.marked", named(call.model), marks, failed), h("span.clip.quiet", { title: note }, note));
}

function tokens(all, part, kind) {
  return h("div.titled", count(all), part > 0 && h("div.quiet", `${count(part)} ${kind}`));
}

/** `load` reads as many calls as have been asked for, and `card` shows what it returned. */
export function modelCalls(id) {
  let wanted = FIRST_SHOWN;
  async function load({ model_usage }) {
    const calls = [];
    let page = { more: model_usage?.length > 0 };
    while (page.more && calls.length < wanted) {
      page = await get("/v1/model-calls", { id, cursor: page.cursor, limit: Math.min(PAGE, wanted - calls.length) });
      calls.push(...page.calls);
    }
    return { calls, more: page.more };
  }
  function showMore() {
    wanted *= 5;
    refreshAll();
  }
  function callsCard({ calls, more }) {
    if (!calls.length) return null;
    const shown = [
      ["Model", about, "main"],
      ["Tokens in", (call) => tokens(call.input_tokens, call.cache_read_tokens, "cached"), "number"],
      ["Tokens out", (call) => tokens(call.output_tokens, call.reasoning_tokens, "reasoning"), "number"],
      ["Took", (call) => elapsed(call.duration_s), "number"],
      ["Cost", (call) => h("span", { title: `${exactUsd(call.cost_usd)}, of ${exactUsd(call.reserved_usd)} reserved` }, usd(call.cost_usd)), "number"],
    ];
    const notes = Object.entries(MARKS).filter(([mark]) => calls.some((call) => call[mark])).map(([mark, [tone, why]]) => h("p", badge(mark, tone), " ", why));
    const footer = (more || notes.length > 0) && h("footer", h("div.plain", notes), more && button("Show later calls", showMore, "small"));
    return card("Model calls", `${more ? "The first " : ""}${count(calls.length)}`, table(shown, calls), footer);
  }
  return { load, card: callsCard };
}
