// A part of a page that loads, shows its errors, and keeps itself up to date.

import { profile, withQuery } from "./api.js";
import { h, patch } from "./dom.js";
import { duration } from "./format.js";
import { button, notice } from "./parts.js";

const PAUSE_MS = 3000;
const LONGEST_PAUSE_MS = 30_000;
// A slow read is repeated less often, so that a console never keeps a hub busy.
const PAUSE_PER_READ = 30;
const PASSING = ["unreachable", "unavailable", "internal"];

export function signInLink(text = "Sign in") {
  return h("a", { href: withQuery("/sign-in", { next: location.pathname + location.search }) }, text);
}

export function problem(error, retry) {
  const again = retry && button("Try again", retry, "small");
  const say = (tone, title, ...body) => h("div", { role: "alert" }, notice(tone, h("strong", title), h("p", body), again));
  if (error.code === "rate_limited" && error.rule === "rate") {
    const verify = h("a", { href: "/hub/verify" }, "Verify");
    const wait = `This public node limits each visitor's requests in an hour. The next is free in ${duration(error.retry_after_s)}. `;
    return say("held", "You have used this hour's requests", wait, verify, " needs none, and a hub of your own has no limit.");
  }
  if (error.code === "unauthenticated") return say("held", "This takes a token", error.message, ". ", signInLink(), ".");
  const titles = { not_found: "Not found", unreachable: "No connection", forbidden: "Not allowed" };
  return say("failed", titles[error.code] ?? "That did not work", error.message);
}

/** Shows `view(await load())`. It polls while the tab is seen, and never on a public node. */
export function live(load, view, { polls = () => true } = {}) {
  const body = h("div.stack", h("div.skeleton", h("span.unseen", "Loading"), h("i"), h("i"), h("i")));
  const trouble = h("div.trouble");
  const element = h("div", { "aria-busy": "true" }, trouble, body);
  let data, timer, due, turn = 0;

  function draw() {
    patch(body, data === undefined ? [] : view(data));
  }

  async function refresh() {
    clearTimeout(timer);
    due = false;
    const mine = ++turn, began = performance.now();
    const outcome = await load().then((fresh) => ({ fresh }), (error) => ({ error }));
    if (mine !== turn) return;
    const { fresh, error } = outcome;
    data = fresh ?? data;
    patch(trouble, error && problem(error, refresh));
    draw();
    element.setAttribute("aria-busy", "false");
    if (profile === "public" || !(error ? PASSING.includes(error.code) : polls(data))) return;
    const pause = Math.max(PAUSE_MS, PAUSE_PER_READ * (performance.now() - began));
    timer = setTimeout(() => (document.hidden ? (due = true) : refresh()), Math.min(pause, LONGEST_PAUSE_MS));
  }

  document.addEventListener("visibilitychange", () => due && !document.hidden && refresh());
  refresh();
  return { element, refresh, draw };
}

/** Pages of a list, which `more` adds to. Until then the first one is live. */
export function paged(loadPage, view, { polls = true } = {}) {
  let pages = [], extending = false;
  async function load() {
    const kept = extending ? pages : [];
    extending = false;
    return (pages = [...kept, await loadPage(kept.at(-1)?.cursor)]);
  }
  function more() {
    extending = true;
    region.refresh();
  }
  const region = live(load, (pages) => view(pages, pages.at(-1).more && more), { polls: (pages) => polls && pages.length === 1 });
  return region;
}

/** For a heading: that the page is live, or on a public node why it is not. */
export function liveMark(...regions) {
  if (profile !== "public") return h("span.live", "Live");
  const refresh = () => regions.forEach((region) => region.refresh());
  return [h("span.quiet", "A public node limits requests, so this page does not update itself."), button("Refresh", refresh)];
}
