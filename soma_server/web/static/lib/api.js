// The hub's HTTP API. The token is kept for this tab, and leaves only in a header.

import { parseExact } from "./json.js";

const TOKEN = "soma-token";
const PATIENCE_MS = 30_000;

export const profile = document.documentElement.dataset.profile;

export const session = {
  token: () => sessionStorage.getItem(TOKEN),
  begin: (token) => sessionStorage.setItem(TOKEN, token),
  end: () => sessionStorage.removeItem(TOKEN),
};

export class Refusal extends Error {
  constructor({ reason, ...members }) {
    super(reason);
    Object.assign(this, members);
  }
}

export async function request(url, options = {}, token = session.token()) {
  // A header carries bytes, and a managed hub's token may be any text.
  const bytes = token && String.fromCharCode(...new TextEncoder().encode(token));
  const headers = token ? { authorization: `Bearer ${bytes}` } : {};
  const reply = await fetch(url, { ...options, headers, signal: AbortSignal.timeout(PATIENCE_MS) }).catch(() => {
    throw new Refusal({ code: "unreachable", reason: "The hub does not answer. Is it running?" });
  });
  if (reply.ok) return reply;
  const gateway = { code: "unavailable", reason: `The reply was HTTP ${reply.status}.` };
  throw new Refusal(await reply.json().catch(() => gateway));
}

export function withQuery(path, members) {
  const query = new URLSearchParams(Object.entries(members).filter(([, value]) => value));
  return query.size ? `${path}?${query}` : path;
}

export async function get(path, members = {}, token = undefined) {
  return parseExact(await (await request(withQuery(path, members), {}, token)).text());
}

export async function post(path, members) {
  return parseExact(await (await request(path, { method: "POST", body: JSON.stringify(members) })).text());
}

/** A path that ends in an id or a name. */
export function pathTo(base, id) {
  return `${base}/${encodeURIComponent(id)}`;
}
