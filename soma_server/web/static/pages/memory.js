import { get, pathTo, post, withQuery } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count, plural } from "../lib/format.js";
import { live, liveMark, paged } from "../lib/live.js";
import { badge, button, card, empty, field, heading, longText, named, prose, when } from "../lib/parts.js";
import { hubCommand } from "../lib/shell.js";
import { addButton, factButtons } from "./memory-actions.js";

const PAGE = 25;
const MOST_FOUND = 50;
const MOST_VERSIONS = 10;

/** `place` is the space being looked at, and the agent whose private facts are read with it. */
function linkTo(place, members) {
  return withQuery("/memory", { ...place, ...members });
}

function origins(fact, place) {
  const file = fact.origin?.replace(/(:\d+|#.*)$/, "") || fact.origin;
  return [
    fact.origin && h("span", "from ", h("a", { href: linkTo(place, { origin: file }) }, h("bdi", fact.origin))),
    fact.source && h("span", "from the result of ", h("a", { href: pathTo("/envelopes", fact.source) }, fact.source)),
    fact.author && h("span", "said by ", h("bdi", fact.author)),
    h("span", "stored by ", h("bdi", fact.owner)),
    when(fact.at),
    fact.supersedes && h("a", { href: linkTo(place, { id: fact.id }) }, "replaces an earlier fact"),
  ];
}

function factList(facts, place, me) {
  const byId = new Map(facts.map((fact) => [fact.id, fact]));
  return h("ul.memory", facts.map((fact) => {
    const newer = fact.replaced_by && h("a.clip", { href: linkTo(place, { id: fact.id }), dir: "auto" }, byId.get(fact.replaced_by)?.text.slice(0, 200) ?? "a later fact");
    const tags = (fact.tags ?? []).map((tag) => h("a.chip", { href: linkTo(place, { tag }) }, tag));
    return h(
      "li",
      { "data-key": fact.id, "data-replaced": Boolean(newer) },
      h(
        "div.fact",
        longText(fact.text, "fact.txt", prose),
        newer && h("p.successor", badge("replaced by", "held"), newer),
        h("p.about", fact.private && badge("private", "accent"), tags, origins(fact, place)),
      ),
      h("div.tools", factButtons(fact, place, me)),
    );
  }));
}

function browse(place, filter, me) {
  const loadPage = (cursor) => get("/v1/facts", { ...place, ...filter, reverse: true, limit: PAGE, cursor });
  const filtered = filter.tag || filter.origin;
  return paged(loadPage, (pages, more) => {
    const facts = pages.flatMap((page) => page.facts);
    const nothing = filtered ? empty("No fact matches") : empty("This space has no facts yet", "Add one here, or from a terminal.", hubCommand('soma remember "The team plan costs 40 dollars a month"'));
    const footer = more && h("footer", `${plural(facts.length, "fact")} shown`, button("Show earlier facts", more, "small"));
    return card("Facts", "The last stored come first", facts.length ? factList(facts, place, me) : nothing, footer);
  });
}

function search(place, query, me) {
  const load = () => post("/v1/recall", { ...place, query, abstain: false, limit: MOST_FOUND });
  const view = ({ facts }) => {
    const aside = `${facts.length === MOST_FOUND ? `The best ${MOST_FOUND}` : "Best first"}, without replaced facts`;
    return card("Matches", aside, facts.length ? factList(facts, place, me) : empty("No fact matches"));
  };
  return live(load, view, { polls: () => false });
}

/** A fact, with those that replaced it and those that it names as replaced. */
function versions(place, id, me) {
  const read = async (id) => (await get(pathTo("/v1/facts", id), { agent: place.agent })).fact;
  async function load() {
    const chain = [await read(id)];
    const goesOn = (next) => next && chain.length < MOST_VERSIONS && !chain.some((fact) => fact.id === next);
    while (goesOn(chain[0].replaced_by)) chain.unshift(await read(chain[0].replaced_by));
    while (goesOn(chain.at(-1).supersedes)) chain.push(await read(chain.at(-1).supersedes));
    return chain;
  }
  const forgotten = (error) => (error.code === "not_found" ? [] : Promise.reject(error));
  const view = (chain) => card("Versions", "Newest first", chain.length ? factList(chain, place, me) : empty("There is no such fact", "It may have been forgotten."));
  return live(() => load().catch(forgotten), view);
}

function spacesCard({ spaces }, place, me) {
  const row = (label, space, agent, facts) => {
    const here = space === place.space && agent === place.agent;
    return h("li", h("a", { href: linkTo({ space, agent }), "aria-current": here && "true" }, h("span.label", label), h("span.quiet", count(facts))));
  };
  const rows = spaces.flatMap(({ name, shared, private: owned }) => {
    if (!me.operator) return [row(named(name), name, undefined, Object.values(owned).reduce((all, some) => all + some, shared))];
    const owners = Object.entries(owned).map(([owner, facts]) => row([badge("private", "accent"), named(owner)], name, owner, facts));
    return [row(named(name), name, undefined, shared), ...owners];
  });
  return card("Spaces", null, rows.length ? h("ul.spaces", rows) : empty("None has a fact"));
}

export default function memory({ me, query }) {
  const [space, agent, q, id, tag, origin] = ["space", "agent", "q", "id", "tag", "origin"].map((name) => query.get(name)?.trim() || undefined);
  const place = { space: space ?? "default", agent };
  const facts = id ? versions(place, id, me) : q ? search(place, q, me) : browse(place, { tag, origin }, me);
  const spaces = live(() => get("/v1/spaces"), (found) => spacesCard(found, place, me));
  const form = h(
    "form.lookup",
    { role: "search", action: "/memory" },
    Object.entries(place).map(([name, value]) => value && h("input", { type: "hidden", name, value })),
    field(["Search the space “", h("bdi", place.space), "”", agent && [", as ", h("bdi", agent)]], h("input", { name: "q", type: "search", value: q, placeholder: "Words, or a question" })),
    h("button", "Search"),
  );
  const narrowing = !id && !q && [tag && ["Tagged ", h("bdi", tag), ". "], origin && ["From ", h("bdi", origin), ". "]];
  const back = (id || q || tag || origin) && h("p.text.quiet", narrowing, h("a", { href: linkTo(place) }, "Show the whole space"));
  return [
    heading("Memory", "What agents can recall, and where each fact came from.", liveMark(), addButton(place, me)),
    h("div.columns.narrow-side", h("div.stack", form, back, facts.element), spaces.element),
  ];
}
