// The lines that give an empty hub something to show.

import { profile } from "./api.js";
import { h } from "./dom.js";
import { empty } from "./parts.js";
import { hubCommand, workerCommand } from "./shell.js";

export function providerStep() {
  return ["Add a model provider", "The hub reads its key from ANTHROPIC_API_KEY, in the environment that it starts in.", hubCommand("soma providers add anthropic")];
}

export function firstSteps(title) {
  const steps = [
    profile !== "public" && providerStep(),
    ["Start a worker", "Your command is given each job, and calls models through the hub.", workerCommand("research")],
    ["Send it work", "This job cannot spend more than $2.", hubCommand(`soma send --to research --goal "choose a queue" --task "compare three of them" --max-cost 2`)],
  ];
  const listed = steps.filter(Boolean).map(([step, why, line]) => h("li", h("strong", step), h("p.quiet", why), line));
  return h("div.card.welcome", { "data-key": "welcome" }, empty(title, "These lines put it to work."), h("ol.steps", listed));
}
