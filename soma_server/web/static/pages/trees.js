import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { liveMark, paged, signInLink } from "../lib/live.js";
import { badge, button, card, empty, heading, table, when } from "../lib/parts.js";
import { isOverspent, refusedBy, route, spending, titled } from "../lib/work.js";

function state(top) {
  const trouble = isOverspent(top.budget) ? "over its limit" : top.refusal && `refused: ${refusedBy(top)}`;
  return h("span.chips", badge(top.status), trouble && badge(trouble, "failed"));
}

const COLUMNS = [
  ["Root", (top) => titled(top, "/trees"), "main"],
  ["State", state],
  ["Route", (top) => route(top.sender, top.agent), "name"],
  ["Calls", (top) => count(top.budget.calls), "number"],
  ["Spent", (top) => spending(top.budget), "number"],
  ["Sent", (top) => top.created_at > 0 && when(top.created_at), "number"],
];

export default function trees({ me }) {
  function view(pages, more) {
    const tops = [...new Map(pages.flatMap((page) => page.trees).map((top) => [top.id, top])).values()];
    const nothing = empty(
      "No work has been delegated",
      h("p", "A tree starts when an agent sends an envelope with a ", h("code", "parent_id"), "."),
      me.hidden && h("p", "Work between registered agents shows once you ", signInLink("sign in"), "."),
    );
    return card("Trees", "The latest to grow come first", tops.length ? table(COLUMNS, tops, (top) => top.id) : nothing, more && h("footer", button("Look further back", more)));
  }
  const region = paged((cursor) => get("/v1/trees", { cursor }), view);
  return [heading("Delegation", "One budget holds for a whole tree, however its agents hand work on.", liveMark()), region.element];
}
