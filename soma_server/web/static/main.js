// Finds out who is looking, and shows the page that the address names.

import { get, profile, session } from "./lib/api.js";
import { countInNavigation } from "./lib/decisions.js";
import { h } from "./lib/dom.js";
import { showPage } from "./lib/frame.js";
import { problem, signInLink } from "./lib/live.js";
import { button } from "./lib/parts.js";

// Each path's title and module. A module's default export makes its content.
const PAGES = [
  [/^\/$/, "Overview", "overview"],
  [/^\/decisions$/, "Decisions", "decisions"],
  [/^\/envelopes$/, "Envelopes", "envelopes"],
  [/^\/envelopes\/(.+)$/, "Envelope", "envelope"],
  [/^\/trees$/, "Delegation", "trees"],
  [/^\/trees\/(.+)$/, "Delegation tree", "tree"],
  [/^\/spending$/, "Spending", "spending"],
  [/^\/agents$/, "Agents and peers", "agents"],
  [/^\/agents\/(.+)$/, "Agent", "agent"],
  [/^\/schedules$/, "Schedules", "schedules"],
  [/^\/limits$/, "Limits", "limits"],
  [/^\/webhooks$/, "Webhooks", "webhooks"],
  [/^\/providers$/, "Providers", "providers"],
  [/^\/memory$/, "Memory", "memory"],
  [/^\/hub$/, "Storefront", "storefront"],
  [/^\/hub\/demo\/recall$/, "Recall", "recall"],
  [/^\/hub\/verify$/, "Verify", "verify-managed"],
  [/^\/sign-in$/, "Sign in", "sign-in"],
];
// On a local hub, work is `hidden` from a browser that has not signed in.
const STRANGER = { operator: false, agent: "", hidden: profile === "local" };

/** The demo's link carries its token, in the part of an address that a browser sends nowhere. */
function takeLinkedToken() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (token) history.replaceState(null, "", location.pathname + location.search);
  return profile === "local" && token;
}

/** The tab's own token comes first, so that a link cannot change who is signed in. */
async function identify() {
  const tokens = [session.token(), takeLinkedToken()].filter(Boolean);
  for (const token of tokens) {
    try {
      const me = await get("/v1/identity", {}, token);
      session.begin(token);
      return me;
    } catch (error) {
      if (error.code !== "unauthenticated") throw error;
    }
  }
  session.end();
  return { ...STRANGER, lapsed: tokens.length > 0 };
}

function showCaller(me) {
  const signOut = () => {
    session.end();
    location.reload();
  };
  const name = me.operator ? "Operator" : me.agent;
  const caller = name ? [h("bdi.clip", name), button("Sign out", signOut, "small")] : [signInLink()];
  document.querySelector(".caller").replaceChildren(...caller);
}

async function start() {
  if (/.\/$/.test(location.pathname)) history.replaceState(null, "", location.pathname.replace(/\/+$/, "") + location.search + location.hash);
  const me = await identify();
  const locked = me.lapsed || (profile === "managed" && !session.token());
  const [pattern, title, name] = locked ? PAGES.at(-1) : PAGES.find(([pattern]) => pattern.test(location.pathname));
  const id = decodeURIComponent(location.pathname.match(pattern)?.[1] ?? "");
  const { default: page } = await import(`./pages/${name}.js`);
  showCaller(me);
  if (!locked && profile !== "public") countInNavigation();
  showPage(title, await page({ me, id, query: new URLSearchParams(location.search) }));
  document.querySelector("[type=password]")?.focus();
}

// A page that the browser restores would still show what the last token could read.
addEventListener("pageshow", (event) => event.persisted && location.reload());
// A link that differs only in its token loads nothing by itself.
addEventListener("hashchange", () => location.hash.includes("token=") && location.reload());
start().catch((error) => showPage("Error", h("h1", "This page did not open"), problem(error, () => location.reload())));
