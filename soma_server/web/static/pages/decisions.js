// What needs a person: the questions and approvals that the caller may answer.

import { moveButton } from "../lib/actions.js";
import { get, pathTo, post, profile } from "../lib/api.js";
import { loadCounts } from "../lib/decisions.js";
import { h } from "../lib/dom.js";
import { count, exactUsd } from "../lib/format.js";
import { parseStrict } from "../lib/json.js";
import { liveMark, paged, problem, refreshAll, signInLink } from "../lib/live.js";
import { badge, button, card, empty, heading, longText, named, prose, table, when } from "../lib/parts.js";
import { route, titled } from "../lib/work.js";

const QUESTIONS_AT_ONCE = 20;

function waiting(number, more) {
  return number > 0 && badge(`${count(number)}${more ? "+" : ""} waiting`, "held");
}

/** The first page also has the counts, which cover every page. */
function withCounts(loadPage) {
  return async (cursor) => {
    const [page, counts] = await Promise.all([loadPage(cursor), !cursor && loadCounts()]);
    return { ...page, counts };
  };
}

/** Null if the caller may not read it, since a question's addressee need have no part in the work. */
async function workOf(id) {
  if (profile === "public") return { id, top_id: id, task: "The envelope that asks" };
  try {
    return (await get(pathTo("/v1/summaries", id))).summary;
  } catch (error) {
    if (error.rule === "privacy") return null;
    throw error;
  }
}

function context(work) {
  if (!work) return null;
  return h("div.context", titled(work), h("a", { href: pathTo("/trees", work.top_id) }, "See the tree"));
}

function questions(me) {
  // By envelope, the work that asks.
  const works = new Map();
  // By question, "sending" or the hub's refusal.
  const outcomes = new Map();

  async function loadPage(cursor) {
    const page = await get("/v1/questions", { cursor, limit: QUESTIONS_AT_ONCE });
    const unread = new Set(page.questions.map((each) => each.envelope_id).filter((id) => !works.has(id)));
    await Promise.all([...unread].map(async (id) => works.set(id, await workOf(id))));
    return page;
  }

  async function answer({ question_id }, read) {
    if (outcomes.get(question_id) === "sending") return;
    outcomes.set(question_id, "sending");
    region.draw();
    try {
      await post("/v1/answer", { question_id, answer: read() });
      await refreshAll();
      outcomes.delete(question_id);
    } catch (error) {
      outcomes.set(question_id, error);
    }
    region.draw();
  }

  function controls(asked) {
    if (asked.options.length) {
      return h("div.tools.options", { role: "group", "aria-label": "Answers" }, asked.options.map((option) => button(option, () => answer(asked, () => option))));
    }
    function onsubmit(event) {
      event.preventDefault();
      const { text, json } = Object.fromEntries(new FormData(event.target));
      answer(asked, () => (json ? parseStrict(text) : text));
    }
    const box = h("textarea", { name: "text", rows: 2, required: true, dir: "auto", "aria-label": "Your answer", placeholder: "Your answer" });
    const asJson = h("label.quiet", h("input", { type: "checkbox", name: "json" }), "It is JSON");
    return h("form.answer", { onsubmit }, box, h("div.tools", h("button.primary", "Answer"), asJson));
  }

  function entry(asked) {
    const outcome = outcomes.get(asked.question_id);
    const timing = h("small.quiet", when(asked.asked_at), asked.expires_at && [" · expires ", when(asked.expires_at)]);
    return h(
      "li",
      { "data-key": asked.question_id },
      h("div.row", h("span.route", h("strong", named(asked.asker)), h("span.quiet", " asks "), named(asked.to)), timing),
      h("div.asked", longText(asked.question, "question.txt", prose)),
      context(works.get(asked.envelope_id)),
      controls(asked),
      outcome && (outcome === "sending" ? h("p.quiet", { role: "status" }, "Waiting for the hub…") : problem(outcome)),
    );
  }

  function view(pages, more) {
    const open = pages.flatMap((page) => page.questions);
    const nothing = empty("No agent has a question", h("p", "A worker asks one with ", h("code", "job.ask"), " or ", h("code", "soma ask"), "."), hiddenNote(me));
    return card("Questions", waiting(pages[0].counts.questions), open.length ? h("ol.questions", open.map(entry)) : nothing, more && h("footer", button("Later questions", more)));
  }
  const region = paged(withCounts(loadPage), view);
  return region.element;
}

function hiddenNote(me) {
  return me.hidden && h("p", "What is for the operator or a registered agent shows once you ", signInLink("sign in"), ".");
}

function approvals(me) {
  const columns = [
    ["Task", (each) => titled(each), "main"],
    ["Route", (each) => route(each.sender, each.agent), "name"],
    ["Asks for", ({ budget }) => h("strong", exactUsd(budget.approval_usd)), "number"],
    ["Sent", (each) => when(each.created_at), "number"],
    ["Decision", (each) => h(
      "div.tools",
      h("a", { href: pathTo("/trees", each.top_id) }, "Tree"),
      ["decline", "approve"].map((move) => moveButton(move, each, "small")),
    ), "number actions"],
  ];
  function view(pages, more) {
    const held = pages.flatMap((page) => page.envelopes), { counts } = pages[0];
    const nothing = empty("Nothing awaits approval", h("p", "A child is held here when it asks for more than its parent's ", h("code", "approve_over_usd"), "."), hiddenNote(me));
    return card("Approvals", waiting(counts.approvals, counts.more), held.length ? table(columns, held, (each) => each.id) : nothing, more && h("footer", button("Look further back", more)));
  }
  return paged(withCounts((cursor) => get("/v1/search", { approvable: true, cursor })), view).element;
}

export default function decisions({ me }) {
  return [heading("Decisions", "Work that cannot go on until you answer or approve.", liveMark()), questions(me), approvals(me)];
}
