// A worker's slots, and the handlers that wait in its memory without one.

/** A handler that has only waited for this long is suspended. */
const IDLE_MS = 600_000;

/** Why a waiting handler must leave the worker's memory. */
export const EVICTIONS = {
  idle: "it has been idle for long",
  crowded: "too many are waiting in its worker",
  stopping: "its worker is stopping",
};
export type Eviction = keyof typeof EVICTIONS;
export type Evict = (why: Eviction) => void;

/** Lets `free` handlers run at once, and keeps up to `maxWaiting` more in memory. */
export class Slots {
  readonly #line = new Set<() => void>();
  /** Each has its idle timer. The one that has been idle longest is first. */
  readonly #waiting = new Map<Evict, NodeJS.Timeout>();
  #stopping = false;

  constructor(
    public free: number,
    private readonly maxWaiting: number,
    private readonly onChange: () => void,
  ) {}

  /** Calls `granted` when it has a slot: at once, or in line and so ahead of any new claim. */
  request(granted: () => void): void {
    if (!this.free) {
      this.#line.add(granted);
      return;
    }
    this.free--;
    granted();
    this.onChange();
  }

  withdraw(granted: () => void): void {
    this.#line.delete(granted);
  }

  give(): void {
    const [next] = this.#line;
    if (next) {
      this.#line.delete(next);
      next();
    } else {
      this.free++;
      this.onChange();
    }
  }

  /** Keeps a waiting handler in memory, until `forget` or until it is evicted. */
  keep(evict: Evict): void {
    if (this.#stopping) {
      evict("stopping");
      return;
    }
    const timer = setTimeout(() => this.#evict(evict, "idle"), IDLE_MS);
    this.#waiting.set(evict, timer);
    const [longest] = this.#waiting.keys();
    if (this.#waiting.size > this.maxWaiting) this.#evict(longest, "crowded");
  }

  forget(evict: Evict): void {
    clearTimeout(this.#waiting.get(evict));
    this.#waiting.delete(evict);
  }

  stop(): void {
    this.#stopping = true;
    for (const evict of this.#waiting.keys()) this.#evict(evict, "stopping");
  }

  #evict(evict: Evict, why: Eviction): void {
    this.forget(evict);
    evict(why);
  }
}

/** One claim's hold on a slot, which it gives up while it waits. */
export class Slot {
  #since: number | undefined;
  #earlierMs = 0;
  #granted: (() => void) | undefined;

  constructor(readonly slots: Slots) {}

  /** For how long it has been held, in all. */
  get heldMs(): number {
    return this.#earlierMs + (this.#since === undefined ? 0 : performance.now() - this.#since);
  }

  /** It never resolves if `give` comes first. */
  take(): Promise<void> {
    return new Promise((resolve) => {
      this.#granted = () => {
        this.#since = performance.now();
        resolve();
      };
      this.slots.request(this.#granted);
    });
  }

  /** Gives back the slot, or the place in line for one. */
  give(): void {
    if (this.#since !== undefined) {
      [this.#earlierMs, this.#since] = [this.heldMs, undefined];
      this.slots.give();
    } else if (this.#granted) {
      this.slots.withdraw(this.#granted);
    }
  }
}
