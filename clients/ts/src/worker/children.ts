// Sends a run's children, and learns of all their ends through one long poll.

import { CLOSED, type Client } from "../client.js";
import type { Child, EnvelopeInit, Json } from "../gen/models.js";
import { MAX_PAGE, POLL_S } from "../limits.js";
import type { Logger } from "../session.js";
import { ChildFailed } from "./ends.js";
import type { Lease } from "./lease.js";
import type { Operation, Pacer } from "./pacer.js";
import { type Deferred, deferred, untilAborted } from "./signals.js";

/** The most sends that are open at once, so that a large fan-out does not overload the hub. */
const SENT_AT_ONCE = 100;

export interface Keyed {
  envelope: EnvelopeInit;
  childKey: string;
}

/** The children that one call awaits and that have yet to end. */
interface Group {
  open: Set<string>;
  ended: Deferred<void>;
}

export class Children {
  readonly #ends = new Map<string, Child>();
  readonly #groups = new Map<string, Group[]>();
  readonly #warned = new Set<string>();
  readonly #sending: Promise<unknown>[] = [];
  #sent = 0;
  #following = false;
  #cursor = "";
  #catchingUp: Promise<void> | undefined;

  constructor(
    private readonly hub: Client,
    private readonly lease: Lease,
    private readonly pacer: Pacer,
    private readonly log: Logger,
    private readonly signal: AbortSignal,
  ) {}

  /** Each child's result, or the error that stands for it. With `allOrNone`, a refused send throws. */
  async outcomes(
    operation: Operation,
    keyed: Keyed[],
    allOrNone: boolean,
  ): Promise<PromiseSettledResult<Json>[]> {
    const sent = await Promise.allSettled(keyed.map((child) => this.#inTurn(child)));
    this.signal.throwIfAborted();
    const ids: string[] = [];
    for (const send of sent) {
      if (send.status === "fulfilled") ids.push(send.value);
      else if (allOrNone) throw send.reason;
    }
    await this.#awaitEnds(operation, ids);
    return sent.map((send) => (send.status === "fulfilled" ? this.#outcome(send.value) : send));
  }

  #inTurn(child: Keyed): Promise<string> {
    const lane = this.#sent++ % SENT_AT_ONCE;
    const sending = Promise.allSettled([this.#sending[lane]]).then(() => this.#send(child));
    this.#sending[lane] = sending;
    return sending;
  }

  async #send({ envelope, childKey }: Keyed): Promise<string> {
    const { hub, signal, lease } = this;
    const sent = await lease.asHolder(() => hub.send(envelope, { childKey, signal }), signal);
    for (const warning of sent.warnings.filter((each) => !this.#warned.has(each))) {
      this.#warned.add(warning);
      this.log.warn(`${lease.claim.envelope.id}: a child: ${warning}`);
    }
    if (sent.repeat) {
      // An end from an earlier run must not look like a reason to wait, or to suspend.
      this.#catchingUp ??= this.#catchUp();
      await this.#catchingUp;
    }
    return sent.id;
  }

  async #catchUp(): Promise<void> {
    while (await this.#readEnds(0));
  }

  async #awaitEnds(operation: Operation, ids: string[]): Promise<void> {
    const group = { open: new Set(ids.filter((id) => !this.#ends.has(id))), ended: deferred() };
    if (!group.open.size) return;
    for (const id of group.open) this.#groups.set(id, [...(this.#groups.get(id) ?? []), group]);
    if (!this.#following) void this.#follow();
    await this.pacer.wait(operation, { children: group.open }, group.ended.promise);
  }

  async #follow(): Promise<void> {
    this.#following = true;
    try {
      while (this.#groups.size) await this.#readEnds(POLL_S);
    } catch (error) {
      for (const group of [...this.#groups.values()].flat()) group.ended.reject(error);
      this.#groups.clear();
    }
    this.#following = false;
  }

  /** Resolves to whether there are more. */
  async #readEnds(waitS: number): Promise<boolean> {
    const { signal } = this;
    const request = { id: this.lease.claim.envelope.id, cursor: this.#cursor, limit: MAX_PAGE };
    const page = await this.hub.listChildEnds({ ...request, waitS }, { signal });
    // Its children were cancelled with it, which the handler must not take for failures. The
    // keeper of its lease is about to end the run.
    if (CLOSED.has(page.status)) await untilAborted(signal);
    this.#cursor = page.cursor;
    for (const child of page.children) {
      this.#ends.set(child.id, child);
      for (const group of this.#groups.get(child.id) ?? []) {
        group.open.delete(child.id);
        if (!group.open.size) group.ended.resolve();
      }
      this.#groups.delete(child.id);
    }
    return page.more;
  }

  #outcome(id: string): PromiseSettledResult<Json> {
    const { to, status, result = null, reason = "" } = this.#ends.get(id) as Child;
    if (status === "done") return { status: "fulfilled", value: result };
    return { status: "rejected", reason: new ChildFailed(id, to, status, reason) };
  }
}
