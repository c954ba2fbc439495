// The navigation that stands around every page.

import { h } from "./dom.js";

export function showPage(title, ...content) {
  document.title = `${title} · Soma`;
  const links = [...document.querySelectorAll("nav a")];
  const here = links.findLast(({ pathname }) => `${location.pathname}/`.startsWith(`${pathname}/`) || pathname === location.pathname);
  here?.setAttribute("aria-current", "page");
  document.querySelector("main").replaceChildren(h("div.stack", content));
}
