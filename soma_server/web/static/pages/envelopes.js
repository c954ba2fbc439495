import { sendButton } from "../lib/actions.js";
import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count, plural, sum } from "../lib/format.js";
import { liveMark, paged, signInLink } from "../lib/live.js";
import { STATES, button, empty, field, heading } from "../lib/parts.js";
import { workerCommand } from "../lib/shell.js";
import { summaries } from "../lib/work.js";

const PAGE = 50;

function filters(asked) {
  const input = (name, placeholder) => h("input", { name, value: asked[name], placeholder, type: "search", autocomplete: "off" });
  const states = STATES.map((state) => h("option", { selected: state === asked.status }, state));
  return h(
    "form.filters",
    { role: "search", action: "/envelopes" },
    field("Search", input("query", "Words of a goal or task, or an id")),
    field("State", h("select", { name: "status" }, h("option", { value: "" }, "any"), states)),
    field("From", input("sender", "any sender")),
    field("To", input("to", "any addressee")),
    h("button", "Search"),
  );
}

export default function envelopes({ me, query }) {
  const asked = Object.fromEntries(["query", "status", "sender", "to"].map((name) => [name, query.get(name) ?? ""]));
  const filtered = Object.values(asked).some(Boolean);

  function view(pages, more) {
    const found = pages.flatMap((page) => page.envelopes);
    const reach = more ? `the newest ${count(sum(pages, (page) => page.scanned))}` : "all";
    const nothing = empty(
      filtered ? (more ? "No match so far" : "Nothing matches") : "No envelopes to show",
      filtered ? h("a", { href: "/envelopes" }, "Clear the filters") : h("div.plain", h("p", "Send one, and it will show here. This line starts a worker for it."), workerCommand("research")),
    );
    const hidden = me.hidden && [" Work between registered agents shows once you ", signInLink("sign in"), "."];
    return h(
      "div.card",
      found.length ? summaries(found) : nothing,
      h("footer", h("span", `${plural(found.length, "envelope")}, after looking through ${reach}.`, hidden), more && button("Look further back", more)),
    );
  }
  // A search is not repeated by itself, since it may read thousands of envelopes.
  const region = paged((cursor) => get("/v1/search", { ...asked, cursor, limit: PAGE }), view, { polls: !asked.query });
  return [heading("Envelopes", "Every piece of work, newest first.", liveMark(), sendButton(me)), filters(asked), region.element];
}
