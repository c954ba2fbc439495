// On a managed hub, the one-file page takes a token, which no link can carry.

import { get, request } from "../lib/api.js";
import { button, download } from "../lib/parts.js";
import { verifyPage } from "./verify.js";

export default async function verifyManaged() {
  const { public_key, offers } = await get("/v1/storefront");
  const save = async () => download("soma-verify.html", await (await request("/hub/verify")).blob());
  return verifyPage({ hub: public_key, agents: offers.map(({ agent }) => agent) }, button("Save as one file", save));
}
