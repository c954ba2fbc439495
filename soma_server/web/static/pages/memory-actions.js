// Adding, correcting and forgetting facts.

import { post, profile, withQuery } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { actionButton, areaField, checkField, edit, textField } from "../lib/forms.js";
import { button, notice } from "../lib/parts.js";

const PUBLIC_NOTICE = "Anyone can read what is stored on this public node.";

export function addButton({ space, agent }, me) {
  async function save({ space: chosen, text, origin, tags, private: own }, request_id) {
    const fact = { text, origin, tags: tags.split(",").map((tag) => tag.trim()).filter(Boolean), private: Boolean(own) };
    await post("/v1/facts", { space: chosen, agent, request_id, facts: [fact] });
    location.assign(withQuery("/memory", { space: chosen, agent }));
  }
  const open = () => edit("Add a fact", [
    profile === "public" && notice("held", PUBLIC_NOTICE),
    areaField("Fact", "text", "", { required: true, rows: 4 }),
    h("div.pair", textField("Space", "space", space, { required: true }), textField("Tags", "tags", "", { placeholder: "pricing, plans" })),
    textField("Origin", "origin", "", { hint: "Optional. A file and its line, which recall will cite." }),
    (agent || me.agent) && profile !== "public" && checkField("Only its owner may read it", "private", Boolean(agent)),
  ], ["Add", "primary"], save);
  return button("Add a fact", open, "primary");
}

/** The new text takes the fact's place, and keeps all that says who may find it. */
function correct(fact, agent) {
  const { id, space, key, tags, thread, importance } = fact;
  // A fact that is dated ahead would outlast a correction of today.
  const at = fact.at > Date.now() / 1000 ? fact.at : undefined;
  const kept = { supersedes: id, private: fact.private, key, tags, thread, importance, at };
  const hint = "The old text stays, marked as replaced, and is no longer recalled.";
  const save = ({ text }, request_id) => post("/v1/facts", { space, agent, request_id, facts: [{ text, ...kept }] });
  edit("Correct this fact", areaField("Fact", "text", fact.text, { required: true, rows: 5, hint }), ["Save", "primary"], save);
}

export function factButtons(fact, { agent }, me) {
  const mayForget = me.operator || fact.owner === (agent || me.agent || "anonymous");
  const effect = "It is erased for good. Any fact that it alone replaced is current again.";
  return [
    !fact.replaced_by && button("Correct", () => correct(fact, agent), "small"),
    mayForget && actionButton("Forget", "fact", h("span.clamp", fact.text), effect, "/v1/forget", { id: fact.id, agent: me.operator ? undefined : agent }),
  ];
}
