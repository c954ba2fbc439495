// A webhook is added only in a terminal, since the reply to that holds its secret.

import { post, Refusal } from "../lib/api.js";
import { ask } from "../lib/dialog.js";
import { h } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { actionButton, checkField, edit } from "../lib/forms.js";
import { refreshAll } from "../lib/live.js";
import { operatorPage } from "../lib/operator.js";
import { badge, button, card, chips, empty, notice, padded, table, when } from "../lib/parts.js";
import { hubCommand } from "../lib/shell.js";

const EVENTS = ["done", "failed", "declined", "cancelled", "expired", "held", "question", "overrun", "budget"];

function openForm({ id, url, on }) {
  const choices = [...new Set([...EVENTS, ...on])].map((event) => checkField(event, event, on.includes(event)));
  async function save(chosen) {
    // The hub would take no events to mean its defaults.
    if (!Object.keys(chosen).length) throw new Refusal({ reason: "Choose at least one event, or remove the webhook." });
    await post("/v1/webhooks", { id, on: Object.keys(chosen) });
  }
  edit("Edit this webhook", [h("p.quote", url), h("div.checks", { role: "group", "aria-label": "Events" }, choices)], ["Save", "primary"], save);
}

function openTest({ id, url }) {
  const body = [h("p.quote", url), h("p", "One message is posted now. If it is taken, any backlog is tried again at once.")];
  ask("Test this webhook?", body, ["Send a test", "primary"], async () => {
    const { delivered, http_status, problem } = await post("/v1/webhooks/test", { id });
    refreshAll();
    return notice(delivered ? "done" : "failed", h("strong", delivered ? "It was delivered" : "It was not delivered"), h("p", problem || `The receiver answered with HTTP ${http_status}.`));
  });
}

function actions(webhook) {
  return h(
    "div.tools",
    button("Test", () => openTest(webhook), "small"),
    button("Edit", () => openForm(webhook), "small"),
    actionButton("Remove", "webhook", webhook.url, "What it has yet to deliver is dropped.", "/v1/webhooks/remove", { id: webhook.id }),
  );
}

function view({ webhooks }) {
  const shown = [
    ["Receiver", ({ id, url, on, problem }) => h("div.titled.spaced", h("strong.clip", { title: url }, url), h("code.clip.quiet", id), chips(on), problem && h("p.problem", problem)), "main"],
    ["State", ({ problem, backlog }) => (problem ? badge("trouble", "failed") : backlog ? badge("sending", "claimed") : badge("up to date", "done"))],
    ["Waiting", ({ backlog }) => count(backlog), "number"],
    ["Given up", ({ dropped }) => count(dropped), "number"],
    ["Delivered", ({ delivered_at }) => (delivered_at ? when(delivered_at) : h("span.quiet", "never")), "number"],
    ["Actions", actions, "number actions several"],
  ];
  const adding = h("p.quiet", "This line prints the secret that signs the webhook's messages. The console never shows it, nor a URL's path.");
  return [
    card("Receivers", null, webhooks.length ? table(shown, webhooks, ({ id }) => id) : empty("No webhook is set", "A webhook tells another system of failures, approvals and questions.")),
    card("Add one", null, padded(adding, hubCommand("soma webhooks add URL --on failed,held,question"))),
  ];
}

export default function webhooks({ me }) {
  return operatorPage(me, { title: "Webhooks", lead: "Who is told when something happens.", path: "/v1/webhooks", view });
}
