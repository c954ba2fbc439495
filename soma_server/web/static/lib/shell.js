// Lines to copy into a terminal.

import { profile } from "./api.js";
import { h } from "./dom.js";
import { command } from "./parts.js";

export function shellWord(text) {
  return /^[\w.,:/@-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

export function tokenNote() {
  return profile === "managed" && h("p.quiet.note", "First export ", h("code", "SOMA_TOKEN"), " with the token that you signed in with.");
}

/** A `soma` command that reaches this hub. */
export function hubCommand(line) {
  return [command(`SOMA_URL=${shellWord(location.origin)} ${line}`), tokenNote()];
}

/** Work that is open to any agent takes a worker of any name. */
export function workerCommand(agent) {
  return hubCommand(`soma work --agent=${shellWord(agent === "*" ? "worker" : agent)} --exec 'YOUR COMMAND'`);
}
