// Forms that call the hub. Each shows that it is waiting, and then any refusal.

import { h } from "./dom.js";
import { problem } from "./live.js";
import { button } from "./parts.js";

/** A form's `onsubmit`. `submit` gets its values, and whatever it returns is put in `outcome`. */
export function submitting(confirm, outcome, submit) {
  return async (event) => {
    event.preventDefault();
    if (confirm.ariaDisabled) return;
    confirm.ariaDisabled = "true";
    outcome.replaceChildren(h("p.quiet", { role: "status" }, "Waiting for the hub…"));
    const shown = await submit(Object.fromEntries(new FormData(event.target))).catch((error) => problem(error));
    confirm.ariaDisabled = null;
    outcome.replaceChildren(shown || "");
  };
}

/** `submit` gets the form's values. If it returns something, that stays in the dialog to be read. */
export function ask(title, body, [label, kind], submit) {
  const outcome = h("div.outcome");
  const confirm = h("button", { class: kind }, label);
  const onsubmit = submitting(confirm, outcome, async (values) => (await submit(values)) || dialog.close());
  const buttons = h("div.tools", button("Close", () => dialog.close()), confirm);
  const form = h("form.stack", { onsubmit }, h("h2", title), body, outcome, buttons);
  const dialog = h("dialog", { "aria-label": title, onclose: () => dialog.remove() }, form);
  document.body.append(dialog);
  dialog.showModal();
}
