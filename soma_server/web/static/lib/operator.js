// The frame of a page that only the operator's token can read.

import { get, profile } from "./api.js";
import { h } from "./dom.js";
import { live, liveMark, signInLink } from "./live.js";
import { empty, heading } from "./parts.js";

export function operatorOnly(subject) {
  return empty(`${subject} are the operator's to see`, profile !== "public" && signInLink("Sign in as the operator"));
}

/** Keeps `view` of what `path` gives up to date. Anyone else is shown how to sign in. */
export function operatorPage(me, { title, lead, tool, path, view }) {
  if (!me.operator) return [heading(title, lead), h("div.card", operatorOnly(title))];
  return [heading(title, lead, liveMark(), tool), live(() => get(path), view).element];
}
