// The pieces that pages are made of.

import { h } from "./dom.js";
import { ago, count, moment } from "./format.js";

// The room that each kind of column needs, where an ordinary one needs 1.
const COLUMN_ROOM = { main: 1.75, number: 0.8, "number actions": 1.5, "number actions several": 2.6 };
const FOLD_AT = { characters: 1000, lines: 12 };

export const STATES = ["held", "queued", "claimed", "waiting", "done", "failed", "declined", "cancelled", "expired"];

export function heading(title, lead, ...tools) {
  return h("header.heading", h("div", h("h1", title), lead && h("p.lead", lead)), h("div.tools", tools));
}

export function card(title, aside, ...body) {
  return h("section.card", { "data-key": title }, h("header", h("h2", title), aside && h("div.aside", aside)), body);
}

export function padded(...body) {
  return h("div.padded", ...body);
}

export function badge(text, tone = text) {
  return h("span.badge", { "data-tone": tone }, text);
}

export function chips(texts) {
  return h("span.chips", texts.map((text) => h("span.chip", text)));
}

export function notice(tone, ...body) {
  return h("div.notice", { "data-tone": tone }, h("div", ...body));
}

export function empty(title, ...body) {
  return h("div.empty", h("p.title", title), body.map((part) => (typeof part === "string" ? h("p", part) : part)));
}

/** A long figure gets smaller type, since it must not break. */
export function tile(label, value, note, { href, tone } = {}) {
  const figure = h("strong", { style: { fontSize: `min(1.625rem, ${140 / `${value}`.length}cqi)` } }, value);
  return h(href ? "a.tile" : "div.tile", { href, "data-tone": tone }, h("span.label", label), figure, h("span.note", note));
}

/** An agent's name, on one line. It cannot reorder the text around it. */
export function named(name, href) {
  const text = name === "*" ? "any agent" : name === "*operator" ? h("em", "the operator") : name;
  return h(href ? "a.named" : "span.named", { href, title: name, dir: "auto" }, text);
}

/** Buttons of which one is chosen. */
export function segments(label, names, chosen, choose) {
  const choices = names.map((name) => h("button", { type: "button", "aria-pressed": `${name === chosen}`, onclick: () => choose(name) }, name));
  return h("div.segments", { role: "group", "aria-label": label }, choices);
}

export function button(label, onclick, kind = "") {
  return h("button", { type: "button", class: kind, onclick }, label);
}

export function field(label, control, hint) {
  return h("label.field", h("span", label), control, hint && h("small", hint));
}

export function when(at) {
  return h("time", { title: moment(at) }, ago(at));
}

/** Pairs of a term and its value. Those with no value are left out. */
export function details(pairs) {
  const shown = pairs.filter(([, value]) => value || value === 0);
  return h("dl.details", shown.map(([term, value]) => h("div", h("dt", term), h("dd", value))));
}

/** Each column is a heading, a function of the row, and perhaps a class. */
export function table(columns, rows, key = () => null) {
  const head = columns.map(([title, , kind]) => h("th", { scope: "col", class: kind }, title));
  const cells = (row) => columns.map(([title, cell, kind]) => h("td", { class: kind, "data-label": title }, cell(row)));
  const body = h("tbody", rows.map((row) => h("tr", { "data-key": key(row) }, cells(row))));
  // The stylesheet measures the frame in its own em, and makes a list of a table that lacks room.
  const room = columns.reduce((total, [, , kind]) => total + (COLUMN_ROOM[kind] ?? 1), 0);
  return h("div.table", { style: { fontSize: `${room}rem` } }, h("table", h("thead", h("tr", head)), body));
}

/** A bar of `[tone, amount]` parts. The figures stand beside it, so it is only a picture. */
export function bar(whole, ...parts) {
  const width = (amount) => `${whole ? Math.min(100, (100 * amount) / whole) : 0}%`;
  const filled = parts.filter(([, amount]) => amount > 0);
  return h("span.bar", filled.map(([tone, amount]) => h("span", { "data-tone": tone, style: { width: width(amount) } })));
}

export function legend(...entries) {
  return h("span.legend", entries.map(([tone, label]) => h("span", { "data-tone": tone }, label)));
}

export function block(text) {
  return h("pre", { tabindex: 0 }, text);
}

function copyButton(text) {
  async function copy({ target }) {
    await navigator.clipboard.writeText(text);
    target.textContent = "Copied";
    setTimeout(() => (target.textContent = "Copy"), 1500);
  }
  return isSecureContext && button("Copy", copy, "small");
}

export function command(text) {
  return h("div.command", h("pre", text), copyButton(text));
}

/** A text of any length, as `show` draws it. A long one is folded, and can be copied or saved. */
export function longText(text, fileName, show = block) {
  const start = text.slice(0, FOLD_AT.characters).split("\n", FOLD_AT.lines).join("\n").toWellFormed();
  if (start.length >= text.trimEnd().length) return show(text);
  const whole = h("details", h("summary", `All ${count(text.length)} characters`), block(text));
  return h("div.folded", show(`${start}…`), whole, h("div.tools", copyButton(text), button("Download", () => download(fileName, text), "small")));
}

export function prose(text) {
  return h("p.text", { dir: "auto" }, text);
}

export function download(name, content) {
  const href = URL.createObjectURL(new Blob([content]));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
