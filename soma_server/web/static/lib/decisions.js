// How many questions and approvals await the caller.

import { get } from "./api.js";
import { count } from "./format.js";
import { live } from "./live.js";

export function loadCounts() {
  return get("/v1/decisions");
}

export function waitingCount({ questions, approvals, more }) {
  return `${count(questions + approvals)}${more ? "+" : ""}`;
}

/** Keeps the count in the navigation up to date. */
export function countInNavigation() {
  function show(counts) {
    document.querySelector("nav .count").textContent = counts.questions + counts.approvals ? waitingCount(counts) : "";
  }
  live(loadCounts, show, { aside: true });
}
