import { post } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { providerStep } from "../lib/first-steps.js";
import { count, exactUsd, plural } from "../lib/format.js";
import { actionButton, areaField, checkField, choiceField, edit, numberField, numbers, textField } from "../lib/forms.js";
import { operatorPage } from "../lib/operator.js";
import { badge, button, card, chips, details, empty, named, notice, padded, table, when } from "../lib/parts.js";
import { statusBadge } from "./envelope-calls.js";

const RATES = { input: "Input", output: "Output", cache_read: "Cache read", cache_write: "Cache write", long_cache_write: "Long cache write" };
const SIZES = { context: "Context window", max_output: "Most output" };

function openForm(old) {
  const body = [
    h("div.pair", !old && textField("Name", "name", "", { required: true }), choiceField("API", "api", ["openai", "anthropic"], old?.api)),
    textField("Address", "base_url", old?.base_url, { placeholder: "that of the API's maker" }),
    textField("Key's variable", "key_env", old?.key_env, { hint: "The name of a variable in the hub's environment, which ends in _API_KEY. Never the key itself." }),
    areaField("Shared ids", "shared_ids", old?.shared_ids.join("\n"), { hint: "Ids at the provider that every agent may use, one on each line." }),
    checkField("Never keep its replies for replay", "no_replay", old?.no_replay),
  ];
  // One that is named for an API is taken to speak it.
  const oninput = ({ target: { name, value, form } }) => name === "name" && ["openai", "anthropic"].includes(value) && (form.api.value = value);
  function save({ shared_ids, no_replay, ...texts }) {
    return post("/v1/providers", { name: old?.name, ...texts, shared_ids: shared_ids.split("\n").filter(Boolean), no_replay: Boolean(no_replay), replace: Boolean(old) });
  }
  edit(old ? `Edit ${old.name}` : "Add a provider", h("div.stack", { oninput }, body), ["Save", "primary"], save);
}

function openPrice(provider, old) {
  const body = [
    old ? h("p.quote", named(old.model)) : textField("Model", "model", "", { required: true, hint: "Exactly as requests name it." }),
    h("p.quiet", "Prices are in USD for a million tokens, and sizes in tokens."),
    h(
      "div.pair",
      Object.entries(RATES).map(([name, label]) => numberField(label, name, old?.[name], { required: ["input", "output"].includes(name) })),
      Object.entries(SIZES).map(([name, label]) => numberField(label, name, old?.[name], { min: 1, step: 1 })),
    ),
  ];
  const save = ({ model = old.model, ...figures }) => post("/v1/providers/price", { provider, price: { model, ...numbers(figures) } });
  edit(old ? "Edit this price" : "Set a price", body, ["Save", "primary"], save);
}

function prices({ name: provider, prices }) {
  const actions = (price) => h(
    "div.tools",
    button("Edit", () => openPrice(provider, price), "small"),
    actionButton("Remove", "price", named(price.model), "The listed price applies again, if the model has one.", "/v1/providers/price", { provider, price: { model: price.model }, remove: true }),
  );
  const shown = [
    ["Your own prices, for a million tokens", ({ model }) => named(model), "main"],
    ...["input", "output"].map((name) => [RATES[name], (price) => exactUsd(price[name]), "number"]),
    ...Object.entries(SIZES).map(([name, label]) => [label, (price) => (price[name] ? count(price[name]) : h("span.quiet", "–")), "number"]),
    ["Actions", actions, "number actions"],
  ];
  return prices.length > 0 && table(shown, prices, ({ model }) => model);
}

function providerCard(provider) {
  const { name, api, base_url, key_env, key_set, no_replay, shared_ids, recent } = provider;
  const tools = h(
    "div.tools",
    button("Set a price", () => openPrice(name), "small"),
    button("Edit", () => openForm(provider), "small"),
    actionButton("Remove", "provider", name, "Its prices go with it. Calls in flight go on to their end.", "/v1/providers/remove", { name }),
  );
  const lacksKey = key_env && !key_set && notice("failed", h("strong", "Its calls are refused"), h("p", "Set ", h("code", key_env), " in the hub's environment, and restart the hub."));
  const settings = details([
    ["Address", h("code", base_url)],
    ["API", api],
    ["Key", key_env ? [h("code", key_env), " ", key_set ? badge("set", "done") : badge("not set", "failed")] : "It takes none"],
    ["Shared ids", shared_ids.length > 0 && chips(shared_ids)],
  ]);
  const outcomes = details([
    ["Last call", recent ? [statusBadge(recent.last_http_status), " ", when(recent.last_at)] : h("span.quiet", "None in 24 hours")],
    ["In 24 hours", recent && `${plural(recent.calls, "call")}, of which ${recent.failed ? count(recent.failed) : "none"} failed`],
    ["Replay", no_replay ? "Its replies are never kept" : "Interrupted runs get their replies again"],
  ]);
  return card(name, tools, padded(lacksKey, h("div.halves.top", settings, outcomes)), prices(provider));
}

function view({ providers }) {
  if (providers.length) return providers.map(providerCard);
  const [, why, line] = providerStep();
  return h("div.card", empty("This hub has no providers yet", why, line));
}

export default function providers({ me }) {
  const tool = button("Add a provider", () => openForm(), "primary");
  return operatorPage(me, { title: "Providers", lead: "The services that run models. Their keys stay in the hub's environment.", tool, path: "/v1/providers", view });
}
