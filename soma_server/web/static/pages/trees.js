import { moveButton } from "../lib/actions.js";
import { get, pathTo } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count, exactUsd } from "../lib/format.js";
import { liveMark, paged, signInLink } from "../lib/live.js";
import { badge, button, card, empty, heading, table, when } from "../lib/parts.js";
import { isDrained, route, spending, titled } from "../lib/work.js";

export default function trees({ me }) {
  const footer = (more) => more && h("footer", button("Look further back", more));

  function heldView(pages, more) {
    const waiting = pages.flatMap((page) => page.envelopes);
    const refresh = () => [held, grown].forEach((region) => region.refresh());
    const columns = [
      ["Task", (each) => titled(each), "main"],
      ["Route", (each) => route(each.sender, each.agent)],
      ["Asks for", ({ budget }) => h("strong", exactUsd(budget.approval_usd)), "number"],
      ["Sent", (each) => when(each.created_at), "number"],
      ["Decision", (each) => h(
        "div.tools",
        h("a", { href: pathTo("/trees", each.top_id) }, "Tree"),
        ["decline", "approve"].map((move) => moveButton(move, each, refresh, "small")),
      ), "number actions"],
    ];
    const nothing = empty(
      "Nothing awaits approval",
      h("p", "A child is held here when it asks for more than its parent's ", h("code", "approve_over_usd"), "."),
      me.hidden && h("p", "Work between registered agents shows once you ", signInLink("sign in"), "."),
    );
    return card("Held for approval", waiting.length > 0 && badge(`${count(waiting.length)} waiting`, "held"), waiting.length ? table(columns, waiting, (each) => each.id) : nothing, footer(more));
  }

  function grownView(pages, more) {
    const tops = [...new Map(pages.flatMap((page) => page.trees).map((top) => [top.id, top])).values()];
    const columns = [
      ["Root", (top) => titled(top, "/trees"), "main"],
      ["State", (top) => h("span.chips", badge(top.status), isDrained(top.budget) && badge("at its limit", "failed"))],
      ["Route", (top) => route(top.sender, top.agent)],
      ["Calls", (top) => count(top.budget.calls), "number"],
      ["Spent", (top) => spending(top.budget), "number"],
      ["Sent", (top) => top.created_at > 0 && when(top.created_at), "number"],
    ];
    const nothing = empty("No work has been delegated", h("p", "A tree starts when an agent sends an envelope with a ", h("code", "parent_id"), "."));
    return card("Trees", "The latest to grow come first", tops.length ? table(columns, tops, (top) => top.id) : nothing, footer(more));
  }

  const held = paged((cursor) => get("/v1/search", { status: "held", cursor }), heldView);
  const grown = paged((cursor) => get("/v1/trees", { cursor }), grownView);
  return [heading("Delegation", "One budget holds for a whole tree, however its agents hand work on.", liveMark(held, grown)), held.element, grown.element];
}
