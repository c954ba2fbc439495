// A part of a page that loads, shows its errors, and keeps itself up to date.

import { profile, withQuery } from "./api.js";
import { h, patch } from "./dom.js";
import { atLeast, clockTime } from "./format.js";
import { button, notice } from "./parts.js";
import { recall, remember, scrollBack } from "./place.js";

const PAUSE_MS = 3000;
const LONGEST_PAUSE_MS = 30_000;
// A slow read is repeated less often, so that a console never keeps a hub busy.
const PAUSE_PER_READ = 30;
// A page that has waited this long for a reply no longer calls itself live.
const LATE_MS = 4000;
const PASSING = ["unreachable", "unavailable", "internal"];
// A region's states, worst first, each with its tone and its words.
const FRESHNESS = {
  failed: ["failed", "Not updating"],
  late: ["held", "Waiting for the hub"],
  loading: ["plain", "Loading"],
  live: ["done", "Live"],
  still: ["plain", ""],
};
const regions = [];

export function signInLink(text = "Sign in") {
  return h("a", { href: withQuery("/sign-in", { next: location.pathname + location.search }) }, text);
}

export function problem(error, retry) {
  const again = retry && button("Try again", retry, "small");
  const say = (tone, title, ...body) => h("div", { role: "alert" }, notice(tone, h("strong", title), h("p", body), again));
  if (error.code === "rate_limited" && error.rule === "rate" && profile === "public") {
    const verify = h("a", { href: "/hub/verify" }, "Verify");
    const wait = `This public node limits each visitor's requests in an hour. The next is free within ${atLeast(error.retry_after_s)}. `;
    return say("held", "You have used this hour's requests", wait, verify, " needs none, and a hub of your own has no limit.");
  }
  if (error.code === "unauthenticated") return say("held", "This takes a token", error.message, ". ", signInLink(), ".");
  const titles = { not_found: "Not found", unreachable: "No connection", forbidden: "Not allowed" };
  return say("failed", titles[error.code] ?? "That did not work", error.message);
}

export function refreshAll() {
  return Promise.all(regions.map((region) => region.refresh()));
}

function freshness() {
  const shown = regions.filter((region) => !region.aside);
  const state = Object.keys(FRESHNESS).find((name) => shown.some((region) => region.state === name)) ?? "loading";
  const [tone, words] = FRESHNESS[state];
  const readAt = Math.min(...shown.map((region) => region.readAt));
  const age = !["live", "loading"].includes(state) && readAt > 0 && `${words ? ", as" : "As"} of ${clockTime(readAt)}`;
  const title = profile === "public" && "A public node limits requests, so this page does not update itself.";
  const refresh = () => shown.forEach((region) => region.refresh());
  return [h("span.live", { "data-tone": tone, title }, words, age), state === "still" && button("Refresh", refresh)];
}

/** For a heading: whether the page is live, and if not, how old its figures are. */
export function liveMark() {
  return h("span.freshness", freshness());
}

/**
 * Shows `view(await load())`. It polls while the tab is seen, and never on a public node. A region
 * that stands `aside` from the page's content has no say in `liveMark`.
 */
export function live(load, view, { polls = () => true, aside = false } = {}) {
  const body = h("div.stack", h("div.skeleton", h("span.unseen", "Loading"), h("i"), h("i"), h("i")));
  const trouble = h("div.trouble");
  const region = { element: h("div", { "aria-busy": "true" }, trouble, body), refresh, draw, aside, state: "loading", readAt: 0 };
  let data, timer, due, turn = 0;

  function draw() {
    patch(body, data === undefined ? [] : view(data));
  }

  function become(state) {
    region.state = state;
    for (const mark of document.querySelectorAll(".freshness")) patch(mark, freshness());
  }

  async function refresh() {
    clearTimeout(timer);
    due = false;
    timer = setTimeout(become, LATE_MS, "late");
    const mine = ++turn, began = performance.now();
    const { fresh, error } = await load().then((fresh) => ({ fresh }), (error) => ({ error }));
    if (mine !== turn) return;
    clearTimeout(timer);
    if (!error) [data, region.readAt] = [fresh, Date.now() / 1000];
    const goesOn = profile !== "public" && (error ? PASSING.includes(error.code) : polls(data));
    patch(trouble, error && problem(error, refresh));
    draw();
    become(error ? "failed" : goesOn ? "live" : "still");
    region.element.setAttribute("aria-busy", "false");
    if (regions.every((each) => each.aside || each.readAt)) scrollBack();
    if (!goesOn) return;
    const pause = Math.max(PAUSE_MS, PAUSE_PER_READ * (performance.now() - began));
    timer = setTimeout(() => (document.hidden ? (due = true) : refresh()), Math.min(pause, LONGEST_PAUSE_MS));
  }

  document.addEventListener("visibilitychange", () => due && !document.hidden && refresh());
  regions.push(region);
  refresh();
  return region;
}

/** Pages of a list, which `more` adds to. All are read again each time, and after going back. */
export function paged(loadPage, view, { polls = true } = {}) {
  const key = `pages-${regions.filter((region) => !region.aside).length}`;
  let shown = [], wanted = recall(key) ?? 1;
  async function load() {
    const pages = wanted > shown.length ? [...shown] : [];
    while (pages.length < wanted && (pages.at(-1)?.more ?? true)) pages.push(await loadPage(pages.at(-1)?.cursor));
    wanted = Math.min(wanted, pages.at(-1).more ? wanted : pages.length);
    return (shown = pages);
  }
  function more() {
    remember(key, (wanted = shown.length + 1));
    region.refresh();
  }
  const region = live(load, (pages) => view(pages, pages.at(-1).more && more), { polls: () => polls });
  return region;
}
