import { get, profile, session } from "../lib/api.js";
import { submitting } from "../lib/dialog.js";
import { h } from "../lib/dom.js";
import { problem } from "../lib/live.js";
import { command, field, notice } from "../lib/parts.js";

const AGENT_TOKEN = [h("p", "An agent's token shows only that agent's work:"), command("soma agents token NAME")];
const ADVICE = {
  local: [
    h("p", "The operator's token is in the file ", h("code", "operator.token"), ", in the home that ", h("code", "soma serve"), " or ", h("code", "soma demo"), " printed. With that as ", h("code", "SOMA_HOME"), ", this prints it:"),
    command("soma token"),
    AGENT_TOKEN,
  ],
  managed: [h("p", "The operator's token is the ", h("code", "SOMA_TOKEN"), " that this hub was started with."), AGENT_TOKEN],
  public: [h("p", "A public node has no operator, and anyone may read all of it. A token lets you act as a registered agent:"), AGENT_TOKEN[1]],
};

/** Where to go afterwards, which is never another site. */
function destination(query) {
  const next = URL.parse(query.get("next") ?? "/", location.origin);
  return next?.origin === location.origin && next.pathname !== "/sign-in" ? next.href : "/";
}

export default function signIn({ me, query }) {
  // It has no name, so no form could ever put it into a URL.
  const input = h("input", { type: "password", required: true, autocomplete: "off" });
  const outcome = h("div.outcome", me.lapsed && notice("held", "Your token has lapsed or was revoked."));
  const confirm = h("button.primary", "Sign in");
  async function submit() {
    const token = input.value.trim().replace(/^Bearer\s+/i, "");
    try {
      await get("/v1/identity", {}, token);
    } catch (error) {
      const refused = h("div", { role: "alert" }, notice("failed", h("strong", "The hub refused this token"), h("p", error.message)));
      return error.code === "unauthenticated" ? refused : problem(error);
    }
    session.begin(token);
    if (location.pathname === "/sign-in") location.replace(destination(query));
    else location.reload();
  }
  return h(
    "div.card.sign-in",
    h(
      "form.padded.stack",
      { onsubmit: submitting(confirm, outcome, submit) },
      h("h1", "Sign in"),
      !isSecureContext && notice("failed", "This page came over plain http, so a token would cross the network in clear."),
      field("Token", input, "It is kept in this tab only, until you sign out or close it."),
      outcome,
      confirm,
    ),
    h("div.padded.advice", h("h2", "Where to get one"), ADVICE[profile]),
  );
}
