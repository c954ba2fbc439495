// On a managed hub, the one-file page takes a token, which no link can carry.

import { get, request } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { problem } from "../lib/live.js";
import { button, download } from "../lib/parts.js";
import { verifyPage } from "./verify.js";

export default async function verifyManaged() {
  const { public_key, offers } = await get("/v1/storefront");
  const outcome = h("div.outcome");
  async function save() {
    try {
      download("soma-verify.html", await (await request("/hub/verify")).blob());
      outcome.replaceChildren();
    } catch (error) {
      outcome.replaceChildren(problem(error));
    }
  }
  const [top, ...rest] = await verifyPage({ hub: public_key, agents: offers.map(({ agent }) => agent) }, button("Save as one file", save));
  return [top, outcome, rest];
}
