// Spells the keys of a run's records. Stored work is found by them, so they must never change.

import { AsyncLocalStorage } from "node:async_hooks";
import { invalid } from "../errors.js";
import type { EnvelopeInit, Json } from "../gen/models.js";
import { sha256 } from "../keys.js";
import { label, MAX_KEY } from "../limits.js";
import { asJson, canonicalJson } from "../wire/json.js";

const DIGEST_CHARACTERS = 32;

function digest(value: unknown): string {
  return sha256(canonicalJson(value)).slice(0, DIGEST_CHARACTERS);
}

function escaped(name: string): string {
  return label("the name", name).replace(/[%#/:]/g, encodeURIComponent);
}

/** A call of `step`, and the one before it in the same branch of a handler. */
interface Trail {
  names: Names;
  number: number;
  before: Trail | undefined;
}

const trails = new AsyncLocalStorage<Trail>();

/** Whether the step with this number, if there is one, comes first in every run. */
function follows(trail: Trail | undefined, number: number | undefined): boolean {
  if (number === undefined) return true;
  let step = trail;
  while (step && step.number > number) step = step.before;
  return step?.number === number;
}

/** Counts the uses of each name in one handler, or in the step whose key is `within`. */
export class Names {
  /** How many steps and waits are open in it. */
  open = 0;
  readonly #uses = new Map<string, number>();
  /** The names that were used beside something else that was open. */
  readonly #raced = new Set<string>();
  readonly #sleeps = new Set<number>();
  /** The number of each name's last step. */
  readonly #lastSteps = new Map<string, number>();
  #steps = 0;
  #failures = 0n;
  /**
   * A name's first use takes on only the failures of names that are shared, so that a handler which
   * repeats no name repeats no step. The others wait here for their name's second use.
   */
  readonly #loneFailures = new Map<string, bigint>();
  #sharedFailures = 0n;
  #lastOutput: string;

  constructor(private readonly within = "") {
    this.#lastOutput = within;
  }

  child(child: EnvelopeInit): string {
    const { to = "*", goal, task, capability } = child;
    const content = Object.entries({
      ...{ to, goal, task, capability, input: asJson(child.input, "input") },
      context_query: child.contextQuery,
      context_space: child.contextSpace,
      cold_refs: child.coldRefs,
    });
    const stated = content.filter(
      ([, value]) => (value ?? "") !== "" && !(Array.isArray(value) && !value.length),
    );
    return this.#next(`call:${digest(Object.fromEntries(stated))}`);
  }

  question(key: string | undefined, text: string, options: readonly string[], to?: string): string {
    const name = key === undefined ? digest([text, options, to ?? null]) : escaped(key);
    return this.#next(`ask:${name}`);
  }

  sleep(key: string | undefined, seconds: number): string {
    if (key !== undefined) return this.#next(`sleep:${escaped(key)}`);
    if (this.#isAmbiguous("sleep:") && this.#sleeps.add(seconds).size > 1) {
      throw invalid("name", "sleeps of different lengths run side by side; give each a key");
    }
    this.#sleeps.add(seconds);
    return this.#next("sleep:");
  }

  step(name: string): string {
    const base = escaped(name);
    const stored = trails.getStore();
    const before = stored?.names === this ? stored : undefined;
    if (this.#isAmbiguous(base) || !follows(before, this.#lastSteps.get(base))) {
      throw invalid(
        "name",
        `steps named ${JSON.stringify(name)} may be in concurrent branches, so a later run could` +
          " give one the other's value; name them apart",
      );
    }
    this.#lastSteps.set(base, ++this.#steps);
    // The caller's own continuation inherits this, and no other branch does.
    trails.enterWith({ names: this, number: this.#steps, before });
    this.#sharedFailures ^= this.#loneFailures.get(base) ?? 0n;
    this.#loneFailures.delete(base);
    return this.#next(base, this.#uses.has(base) ? this.#failures : this.#sharedFailures);
  }

  /** A run that meets other failures may count other steps, so later keys depend on this one. */
  stepFailed(name: string, key: string): void {
    const base = escaped(name);
    const failure = BigInt(`0x${digest(key)}`);
    this.#failures ^= failure;
    if (this.#uses.get(base) === 1) this.#loneFailures.set(base, failure);
    else this.#sharedFailures ^= failure;
  }

  /** Each key depends on all before it, so a run repeats nothing until its output differs. */
  output(value: Json): string {
    this.#lastOutput = digest([this.#lastOutput, value]);
    return this.#lastOutput;
  }

  /** Concurrent branches reach a name in any order, so a count cannot tell their uses apart. */
  #isAmbiguous(name: string): boolean {
    if (this.open) this.#raced.add(name);
    return this.#raced.has(name) && this.#uses.has(name);
  }

  #next(name: string, failures = 0n): string {
    const use = (this.#uses.get(name) ?? 0) + 1;
    this.#uses.set(name, use);
    const path = failures ? `:${failures.toString(16).padStart(DIGEST_CHARACTERS, "0")}` : "";
    const counted = use === 1 && !path ? name : `${name}#${use}${path}`;
    const key = (this.within && `${this.within}/`) + counted;
    const characters = [...key];
    if (characters.length <= MAX_KEY) return key;
    return `${characters.slice(0, MAX_KEY - DIGEST_CHARACTERS - 1).join("")}#${digest(key)}`;
  }
}
