// What an envelope's holders have emitted so far.

import { get, pathTo } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { plural } from "../lib/format.js";
import { card, longText, padded } from "../lib/parts.js";
import { outputText } from "../lib/work.js";

/** `load` reads only the events that are new, and returns every output so far. */
export function outputReader(id) {
  const outputs = new Map();
  let cursor = "";
  return async () => {
    for (let more = true; more; ) {
      const page = await get(`${pathTo("/v1/envelopes", id)}/events`, { cursor, limit: 1000 });
      for (const { seq, move, output } of page.events) if (move === "output" && output !== undefined) outputs.set(seq, outputText(output));
      cursor = page.cursor;
      more = page.more && page.events.length > 0;
    }
    return [...outputs.values()];
  };
}

export function outputCard(outputs) {
  if (!outputs.length) return null;
  const all = outputs.map((text) => text.replace(/\n$/, "")).join("\n");
  const latest = outputs.length > 1 && [h("h3", "Latest"), h("code.clip", all.trimEnd().split("\n").at(-1))];
  return card("Output", plural(outputs.length, "part"), padded(longText(all, "output.txt"), latest));
}
