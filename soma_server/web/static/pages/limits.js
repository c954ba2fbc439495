import { post } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count, usd } from "../lib/format.js";
import { actionButton, choiceField, edit, numberField, numbers, textField } from "../lib/forms.js";
import { isUsedUp, limited, standingBar } from "../lib/limits.js";
import { operatorPage } from "../lib/operator.js";
import { badge, button, card, empty, table, when } from "../lib/parts.js";
import { hubCommand } from "../lib/shell.js";

const NONE = { placeholder: "no limit" };
const WHOLE = { ...NONE, step: 1 };

/** Only an agent that takes its work at this hub can be held to a pace. */
function hasPace({ hub, agent }) {
  return !hub && !agent.includes("@");
}

function subjectOf(agent) {
  return agent ? { agent } : { hub: true };
}

/** A part that had a value, and is now blank, is removed. */
async function save(old, { agent = old.agent, period, timezone, budget_usd, max_in_flight, rate, rate_period_s }) {
  const subject = subjectOf(agent.trim());
  const stated = { ...numbers({ budget_usd, max_in_flight, rate, rate_period_s: rate && rate_period_s }), ...(budget_usd && { period, timezone }) };
  const only = Object.entries({ budget: budget_usd, max_in_flight, rate }).filter(([part, text]) => text === "" && old?.[part] !== undefined).map(([part]) => part);
  if (Object.keys(stated).length || !only.length) await post("/v1/limits", { ...subject, ...stated });
  if (only.length) await post("/v1/limits/remove", { ...subject, only });
}

function openForm(old) {
  const { budget } = old ?? {};
  const fields = [
    numberField("Budget in USD", "budget_usd", budget?.limit_usd, NONE),
    choiceField("Each", "period", ["day", "week", "month"], budget?.period),
    textField("Its time zone", "timezone", budget?.timezone, { placeholder: "UTC" }),
    (!old || hasPace(old)) && [
      numberField("Most in flight", "max_in_flight", old?.max_in_flight, WHOLE),
      numberField("Most starts", "rate", old?.rate, { ...WHOLE, min: 1 }),
      numberField("Within, in seconds", "rate_period_s", old?.rate_period_s ?? 60),
    ],
  ];
  const subject = old ? h("p.quote", limited(old)) : textField("Agent", "agent", "", { placeholder: "the whole hub" });
  edit(old ? "Edit this limit" : "Set a limit", [subject, h("div.pair", fields)], ["Save", "primary"], (values) => save(old, values));
}

function resume(limit) {
  const body = [h("p.quote", limited(limit)), numberField("Most in flight", "max_in_flight", "", { ...WHOLE, min: 1 })];
  edit("Resume this agent?", body, ["Resume agent", "primary"], (values) => save(limit, values));
}

function actions(limit) {
  const { agent, max_in_flight } = limit;
  const replaced = max_in_flight ? ` A limit of 0 takes the place of its ${count(max_in_flight)} in flight.` : "";
  const pause = actionButton("Pause", "agent", limited(limit), `It finishes what it holds, and is given nothing more.${replaced}`, "/v1/limits", { agent, max_in_flight: 0 });
  return h(
    "div.tools",
    hasPace(limit) && (max_in_flight === 0 ? button("Resume", () => resume(limit), "small") : pause),
    button("Edit", () => openForm(limit), "small"),
    actionButton("Remove", "limit", limited(limit), "All its parts go, and what was spent under it is forgotten.", "/v1/limits/remove", subjectOf(agent)),
  );
}

function state({ budget, max_in_flight, in_flight }) {
  if (max_in_flight === 0) return badge("paused", "held");
  if (isUsedUp(budget)) return badge("used up", "failed");
  return in_flight >= max_in_flight ? badge("full", "claimed") : badge("active", "done");
}

function budgetCell({ budget }) {
  if (!budget) return h("span.quiet", "No budget");
  const amounts = h("span", h("strong", usd(budget.remaining_usd)), " left of ", h("span", usd(budget.limit_usd)), ` a ${budget.period}`);
  return h("div.titled.gauge", amounts, standingBar(budget), h("span.quiet", "renews ", when(budget.renews_at)));
}

function view({ limits }) {
  const none = () => h("span.quiet", "–");
  const shown = [
    ["For", limited, "name"],
    ["State", state],
    ["Budget", budgetCell, "main"],
    ["In flight", ({ in_flight, max_in_flight }) => (in_flight === undefined ? none() : [count(in_flight), max_in_flight > 0 && h("span.quiet", ` of ${count(max_in_flight)}`)]), "number"],
    ["Most starts", ({ rate, rate_period_s }) => (rate ? [count(rate), h("span.quiet", ` in ${count(rate_period_s)} s`)] : none()), "number"],
    ["Actions", actions, "number actions several"],
  ];
  const nothing = empty("No limit is set", "Each envelope has only its own budget, so nothing caps the total.", hubCommand("soma limits set --hub --budget 50/month"));
  return card("Standing limits", null, limits.length ? table(shown, limits, ({ agent }) => agent) : nothing);
}

export default function limits({ me }) {
  const tool = button("Set a limit", () => openForm(), "primary");
  return operatorPage(me, { title: "Limits", lead: "What each agent may spend, and how fast it may work.", tool, path: "/v1/limits", view });
}
