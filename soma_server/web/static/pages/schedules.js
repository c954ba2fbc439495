import { get, pathTo, post, profile, Refusal } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count, UNITS, usd } from "../lib/format.js";
import { actionButton, areaField, checkField, edit, numberField, numbers, textField } from "../lib/forms.js";
import { liveMark, paged, signInLink } from "../lib/live.js";
import { badge, button, card, empty, heading, notice, table, when } from "../lib/parts.js";
import { hubCommand } from "../lib/shell.js";
import { isOpen } from "../lib/work.js";

const EXAMPLE = `soma schedules add nightly --cron "0 3 * * *" --to reporter --goal "keep us informed" --task "sum up yesterday" --max-cost 2`;

/** The hub would replace a schedule that has this name. */
async function checkFree(name) {
  for (let page = { more: true }; page.more; ) {
    page = await get("/v1/schedules", { limit: 1000, cursor: page.cursor });
    if (page.schedules.some((each) => each.name === name.trim().toLowerCase())) throw new Refusal({ reason: `There is a schedule named ${name}. Edit that one, or choose another name.` });
  }
}

/** Members of the envelope that the form does not show stay as they are. */
function openForm(me, old) {
  const { mandate: { max_cost_usd, ...terms } = {}, ...work } = old?.envelope ?? {};
  async function save({ name = old.name, cron, every_s, timezone, overlap, limit, goal, task, to, sender }) {
    if (Boolean(cron) === Boolean(every_s)) throw new Refusal({ reason: "Give a cron expression or a number of seconds, and leave the other blank." });
    if (!old) await checkFree(name);
    const mandate = { ...terms, ...numbers({ max_cost_usd: limit }) };
    const envelope = { ...work, goal, task, to: to || undefined, sender: sender || undefined, mandate: Object.keys(mandate).length ? mandate : undefined };
    await post("/v1/schedules", { name, cron, ...numbers({ every_s }), timezone: cron ? timezone : "", overlap: Boolean(overlap), envelope });
  }
  const body = [
    !old && textField("Name", "name", "", { required: true }),
    old && me.operator && !old.by_operator && notice("held", "It runs with its sender's rights. Once you save it, it runs with the operator's, and only you can change it."),
    h(
      "div.pair",
      textField("Cron expression", "cron", old?.cron, { placeholder: "0 3 * * *" }),
      textField("Its time zone", "timezone", old?.timezone ?? Intl.DateTimeFormat().resolvedOptions().timeZone),
      numberField("Or every, in seconds", "every_s", old?.every_s, { min: 1 }),
      numberField("USD for each run", "limit", max_cost_usd, { placeholder: "no limit" }),
      textField("To", "to", work.to, { placeholder: "any agent" }),
      textField("From", "sender", work.sender, { placeholder: me.agent || "anonymous" }),
    ),
    areaField("Goal", "goal", work.goal, { required: true }),
    areaField("Task", "task", work.task, { required: true }),
    checkField("Send a tick even while the last run is open", "overlap", old?.overlap),
  ];
  edit(old ? `Edit ${old.name}` : "Add a schedule", body, ["Save", "primary"], save);
}

function actions(schedule, me) {
  const { name, paused, overlap, last_status, envelope } = schedule;
  const action = (verb, effect) => actionButton(verb, "schedule", name, effect, `/v1/schedules/${verb.toLowerCase()}`, { name });
  const most = envelope.mandate?.max_cost_usd;
  const effect = `Its envelope is sent now, ${most === undefined ? "with no spending limit" : `and may spend ${usd(most)}`}. Its ticks stay as they are.`;
  const run = () => edit("Run this schedule now?", [h("p.quote", name), h("p", effect)], ["Run", "primary"], (_, request_id) => post("/v1/schedules/run", { name, request_id }));
  return h(
    "div.tools",
    (overlap || !isOpen(last_status)) && button("Run now", run, "small"),
    paused ? action("Resume", "It goes on from its next tick. Those of the pause are not made up for.") : action("Pause", "It sends nothing until it is resumed."),
    button("Edit", () => openForm(me, schedule), "small"),
    action("Remove", "What it has sent goes on."),
  );
}

function timing({ cron, every_s, timezone }) {
  if (cron) return h("div.titled", h("code.clip", { title: cron }, cron), h("span.clip.quiet", timezone));
  const [size, unit] = UNITS.find(([size]) => every_s % size === 0) ?? UNITS.at(-1);
  return `every ${count(every_s / size)} ${unit}`;
}

function about({ name, envelope: { to = "*", task }, problem }) {
  return h("div.titled", h("strong.clip", { title: name }, name), h("span.clip.quiet", h("bdi", to === "*" ? "any agent" : to), ": ", h("bdi", task.slice(0, 200))), problem && h("p.problem", problem));
}

export default function schedules({ me }) {
  const shown = [
    ["Schedule", about, "main"],
    ["Ticks", timing, "name"],
    ["Next", ({ paused, next_at, problem }) => (paused ? badge("paused", problem ? "failed" : "held") : when(next_at)), "number"],
    ["Last run", ({ last_id, last_status, last_at }) => (last_id ? h("a", { href: pathTo("/envelopes", last_id) }, last_status && badge(last_status), " ", when(last_at)) : h("span.quiet", "never")), "number"],
    ["Actions", (schedule) => actions(schedule, me), "number actions several"],
  ];
  const mayAdd = profile !== "public";
  function view(pages, more) {
    const all = pages.flatMap((page) => page.schedules);
    const nothing = empty("No schedule to show", "A schedule has the hub send an envelope at set times.", mayAdd && hubCommand(EXAMPLE));
    return [
      me.hidden && notice("accent", "A stranger sees only the schedules that strangers made. ", signInLink("Sign in as the operator"), " to see all."),
      card("By name", null, all.length ? table(shown, all, ({ name }) => name) : nothing, more && h("footer", button("Show more", more, "small"))),
    ];
  }
  const region = paged((cursor) => get("/v1/schedules", { cursor }), view);
  return [heading("Schedules", "Work that the hub sends by itself.", liveMark(), mayAdd && button("Add a schedule", () => openForm(me), "primary")), region.element];
}
