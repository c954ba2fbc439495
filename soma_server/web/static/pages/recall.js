// The hub is asked once for each question. The slider then packs its answer here, by its rule.

import { post, withQuery } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count, plural, sum } from "../lib/format.js";
import { live } from "../lib/live.js";
import { badge, bar, card, command, empty, field, heading, notice, padded } from "../lib/parts.js";

// The most that the hub puts into a context.
const MAX_FACTS = 20;

async function load(query, space) {
  const ask = (abstain) => post("/v1/recall", { query, space, abstain, limit: MAX_FACTS + 1 });
  const { facts } = await ask(true);
  return facts.length ? { facts: facts.slice(0, MAX_FACTS), more: facts.length > MAX_FACTS } : { facts, nearest: (await ask(false)).facts.slice(0, 3) };
}

/** Best first, each fact is taken if it still fits. */
function pack(facts, budget) {
  let room = budget;
  return facts.map((fact, index) => {
    const left = room, fits = fact.tokens <= room;
    if (fits) room -= fact.tokens;
    return { fact, rank: index + 1, fits, left };
  });
}

function factList(entries, remark) {
  return h("ol.facts", entries.map((entry) => {
    const { text, author, at } = entry.fact;
    const about = [author, new Date(at * 1000).toISOString().slice(0, 10)].filter(Boolean).join(" · ");
    return h("li", h("span.rank", entry.rank), h("div", h("p.text", text), h("small.quiet", about)), remark(entry));
  }));
}

function abstention(nearest) {
  const why = notice("held", h("strong", "Memory abstains"), h("p", "No stored fact supports an answer, so an agent is handed nothing, and not a guess."));
  if (nearest.length) return [why, card("The nearest facts", "None of them is handed over", factList(nearest.map((fact, index) => ({ fact, rank: index + 1 })), () => null))];
  return [why, h("div.card", empty("No fact comes near", "Store one, and ask again.", command('soma remember "Pricing: the team plan costs $40 a month"')))];
}

export default function recall({ query }) {
  const question = query.get("q")?.trim() || "pricing", space = query.get("space") ?? "";
  let budget = Math.max(0, Number.parseInt(query.get("budget")));

  function view({ facts, more, nearest }) {
    if (nearest) return abstention(nearest);
    const needed = sum(facts, (fact) => fact.tokens);
    // At first, a budget at which there is something to see on both sides.
    if (Number.isNaN(budget)) budget = Math.max(facts[0].tokens, Math.round(needed * 0.6));
    const entries = pack(facts, budget);
    const [chosen, dropped] = [true, false].map((fits) => entries.filter((entry) => entry.fits === fits));
    const used = sum(chosen, ({ fact }) => fact.tokens), max = Math.max(needed, Number(query.get("budget")) || 0);
    function oninput({ target }) {
      budget = target.valueAsNumber;
      region.draw();
    }
    const onchange = () => history.replaceState(null, "", withQuery(location.pathname, { q: question, space, budget: `${budget}` }));
    return [
      card("Token budget", `${more ? `More match, but an agent gets the best ${MAX_FACTS}` : `${plural(facts.length, "fact")} found`}, needing ${plural(needed, "token")}`, padded(
        h("p.figure", { role: "status" }, count(budget), h("span", ` ${budget === 1 ? "token" : "tokens"}, with ${count(used)} used by ${plural(chosen.length, "fact")}`)),
        h("input", { type: "range", min: 0, max, value: budget, "aria-label": "Token budget", oninput, onchange }),
        bar(max, ...chosen.map(({ fact }) => ["done", fact.tokens])),
      )),
      h(
        "div.halves",
        card("Chosen", "Best first", chosen.length ? factList(chosen, ({ fact }) => badge(plural(fact.tokens, "token"), "done")) : empty("Nothing fits", "Raise the budget.")),
        card("Dropped", "Found, but too long for what was left", dropped.length ? factList(dropped, ({ fact, left }) => badge(`needs ${count(fact.tokens)}, ${count(left)} left`, "plain")) : empty(more ? `All ${MAX_FACTS} fit` : "Everything fits")),
      ),
    ];
  }
  const region = live(() => load(question, space), view, { polls: () => false });
  const form = h(
    "form.filters.question",
    { role: "search", action: location.pathname },
    field("Question", h("input", { name: "q", type: "search", value: question, required: true })),
    field("Space", h("input", { name: "space", value: space, placeholder: "default" })),
    h("button.primary", "Recall"),
  );
  return [heading("Recall", "What shared memory would put into an agent's context. Ask what it cannot know, and it abstains."), form, region.element];
}
