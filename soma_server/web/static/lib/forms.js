// The fields and buttons of the dialogs that change a hub's settings and facts.

import { toHex } from "../verify/bytes.js";
import { post } from "./api.js";
import { ask } from "./dialog.js";
import { h } from "./dom.js";
import { refreshAll } from "./live.js";
import { button, field } from "./parts.js";

export function textField(label, name, value, { hint, ...more } = {}) {
  return field(label, h("input", { name, value, autocomplete: "off", ...more }), hint);
}

export function numberField(label, name, value, more) {
  return textField(label, name, value, { type: "number", min: 0, step: "any", ...more });
}

export function areaField(label, name, value, { hint, ...more } = {}) {
  return field(label, h("textarea", { name, rows: 2, dir: "auto", ...more }, value), hint);
}

export function choiceField(label, name, choices, chosen) {
  return field(label, h("select", { name }, choices.map((choice) => h("option", { selected: choice === chosen }, choice))));
}

export function checkField(label, name, checked) {
  return h("label.check", h("input", { type: "checkbox", name, checked }), label);
}

/** The values of number fields, without those that were left blank. */
export function numbers(values) {
  return Object.fromEntries(Object.entries(values).filter(([, text]) => text).map(([name, text]) => [name, Number(text)]));
}

/** Gives equal contents one id, so that submitting again after a lost reply does nothing twice. */
export function idsByContent() {
  const ids = new Map();
  return (values) => {
    const content = JSON.stringify(values);
    if (!ids.has(content)) ids.set(content, toHex(crypto.getRandomValues(new Uint8Array(8))));
    return ids.get(content);
  };
}

/** A dialog whose `save` gets the form's values and an id for them. The page is then read again. */
export function edit(title, body, confirm, save) {
  const idOf = idsByContent();
  ask(title, body, confirm, async (values) => {
    await save(values, idOf(values));
    await refreshAll();
  });
}

/** A row's button, which says what will happen to `subject` and then posts `members`. */
export function actionButton(verb, noun, subject, effect, path, members) {
  const body = [h("p.quote", subject), h("p", effect)];
  const kind = ["Remove", "Forget"].includes(verb) ? "danger" : "primary";
  return button(verb, () => edit(`${verb} this ${noun}?`, body, [`${verb} ${noun}`, kind], () => post(path, members)), "small");
}
