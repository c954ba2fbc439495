// Notices when a handler only waits, lends out its slot, and says what would wake it.

import { setImmediate as nextTurn } from "node:timers/promises";
import type { SuspendRequest } from "../gen/models.js";
import { MAX_AWAITED } from "../limits.js";
import type { Lease } from "./lease.js";
import { deferred, settlesWithin, unlessAborted } from "./signals.js";
import type { Evict, Eviction, Slot } from "./slots.js";

// A handler counts as idle only after this long, so that a shorter wait costs no heartbeat.
const SETTLE_MS = 50;
// When a suspended handler is run again at the latest. It may have had other work under way beside
// its waits, which no condition would wake. That is unlikely if it has only one wait.
const RECHECK_S = { stopping: 60, crowded: 3600, idle: 3600, single: 86_400 };

/** What ends one wait: all of these children, a question's outcome, or a time. */
export interface Condition {
  children?: ReadonlySet<string>;
  questionId?: string;
  until?: number;
}

export type WakeConditions = Omit<SuspendRequest, "id">;

/** One use of a job's method, perhaps inside a step. */
export interface Operation {
  step: Operation | undefined;
  /** How many operations are open inside it. */
  inner: number;
  open: boolean;
}

export class Pacer {
  /** The operations that neither wait nor have another open inside them. */
  readonly #busy = new Set<Operation>();
  readonly #waits = new Map<Operation, Condition>();
  #changed = deferred();
  #hasSlot: Promise<void> | undefined;
  #pacing = false;

  /** `evict` is called if the handler must be suspended, and `signal` ends every operation. */
  constructor(
    private readonly slot: Slot,
    private readonly lease: Lease,
    private readonly evict: Evict,
    private readonly signal: AbortSignal,
  ) {
    signal.addEventListener("abort", () => slot.slots.forget(evict));
  }

  begin(operation: Operation): Promise<void> {
    if (operation.step) {
      operation.step.inner++;
      this.#busy.delete(operation.step);
    }
    return this.#goOn(operation);
  }

  end(operation: Operation): void {
    const { step } = operation;
    operation.open = false;
    this.#busy.delete(operation);
    if (step && !--step.inner && step.open) this.#busy.add(step);
    this.#notify();
  }

  /** Settles as `awaited` does, once the handler has a slot again. */
  async wait<T>(operation: Operation, condition: Condition, awaited: Promise<T>): Promise<T> {
    this.#busy.delete(operation);
    this.#waits.set(operation, condition);
    this.#notify();
    // It ends only by the signal, or with a hub that the lease's keeper will find unusable too.
    if (!this.#pacing) this.#pace().catch(() => {});
    try {
      return await unlessAborted(awaited, this.signal);
    } finally {
      this.#waits.delete(operation);
      await this.#goOn(operation);
    }
  }

  /** The members of a `suspend` that ends when the first of the open waits would. */
  wakeConditions(why: Eviction, now: number): WakeConditions {
    const waits = [...this.#waits.values()];
    const isOver = (wait: Condition) => wait.children?.size === 0;
    if (!this.#onlyWaits || waits.some(isOver)) return { until: now };
    const recheck = now + RECHECK_S[waits.length > 1 ? why : "single"];
    return {
      children: [...new Set(waits.flatMap((wait) => [...(wait.children ?? [])]))].slice(
        0,
        MAX_AWAITED,
      ),
      any: waits.filter((wait) => wait.children).length > 1,
      questionId: waits.find((wait) => wait.questionId)?.questionId,
      until: waits.reduce((first, wait) => Math.min(first, wait.until ?? first), recheck),
    };
  }

  get #onlyWaits(): boolean {
    return this.#waits.size > 0 && !this.#busy.size;
  }

  #notify(): void {
    this.#changed.resolve();
    this.#changed = deferred();
  }

  async #goOn(operation: Operation): Promise<void> {
    this.#busy.add(operation);
    this.#notify();
    if (this.#hasSlot) await unlessAborted(this.#hasSlot, this.signal);
    this.signal.throwIfAborted();
  }

  async #until(onlyWaits: boolean): Promise<void> {
    while (this.#onlyWaits !== onlyWaits) await unlessAborted(this.#changed.promise, this.signal);
    this.signal.throwIfAborted();
  }

  async #pace(): Promise<void> {
    const { slot, lease, signal, evict } = this;
    for (this.#pacing = true; ; ) {
      await this.#until(true);
      // A wait that has just ended is still on its way to the code that awaits it.
      await nextTurn(undefined, { signal });
      if (!this.#onlyWaits) continue;
      const regained = deferred();
      this.#hasSlot = regained.promise;
      slot.give();
      const resumed = this.#until(false);
      if (!(await settlesWithin(resumed, SETTLE_MS))) {
        slot.slots.keep(evict);
        await lease.giveUpPlace(signal);
        await resumed;
        // The place comes first, since the work that has it may need this slot.
        await lease.regainPlace(signal);
      }
      signal.throwIfAborted();
      await slot.take();
      slot.slots.forget(evict);
      this.#hasSlot = undefined;
      regained.resolve();
    }
  }
}
