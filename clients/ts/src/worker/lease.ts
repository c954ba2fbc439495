// Keeps one claim's lease alive.

import { CLOSED, type Claim, type Client } from "../client.js";
import { ignoreRefusal, isRefusal, messageOf } from "../errors.js";
import { POLL_S } from "../limits.js";
import { pause } from "../links/link.js";
import { unlessAborted } from "./signals.js";

/** Work that ends within this time needs no call to the hub but its claim and its completion. */
export const UNWATCHED_MS = 100;
const RENEWALS_PER_LEASE = 3;

export class Lease {
  readonly #id: string;
  #idle = false;

  /** `hub` acts under the lease, and waits out any outage. */
  constructor(
    private readonly hub: Client,
    /** It is replaced if the lease lapses and the envelope is claimed again. */
    public claim: Claim,
    private readonly leaseS: number,
  ) {
    this.#id = claim.envelope.id;
  }

  /** Renews the lease until the hub says that the work is not this worker's. Resolves to why. */
  async keep(signal: AbortSignal): Promise<string> {
    const waitS = this.leaseS / RENEWALS_PER_LEASE;
    try {
      for (;;) {
        const status = await this.#watch(waitS, signal);
        if (status && CLOSED.has(status)) return `it is ${status}`;
        await this.renew(signal);
      }
    } catch (error) {
      return `its lease is lost (${messageOf(error)})`;
    }
  }

  /** Waits a while for the envelope to close. An outage must not delay the renewal that follows. */
  async #watch(waitS: number, signal: AbortSignal): Promise<string | undefined> {
    const watching = new AbortController();
    const timer = setTimeout(() => watching.abort(), 1000 * waitS + UNWATCHED_MS);
    try {
      const asked = this.hub.get({ id: this.#id, waitS }, watching);
      return (await unlessAborted(asked, signal)).envelope.status;
    } catch {
      // The renewal will get the same error, and handle it.
      if (!watching.signal.aborted) await pause(UNWATCHED_MS, signal);
    } finally {
      clearTimeout(timer);
      watching.abort();
    }
  }

  async renew(signal: AbortSignal): Promise<void> {
    const { hub, leaseS } = this;
    const id = this.#id;
    try {
      await hub.heartbeat({ id, leaseS }, { signal });
    } catch (error) {
      if (!isRefusal(error, "lease_lost") || !(await this.#hasLapsed(signal))) throw error;
      // Unless someone else has the envelope by now, the work so far stands.
      this.claim = (await hub.claim({ id, leaseS }, { signal })) ?? this.claim;
      if (this.#idle) await hub.heartbeat({ id, idle: true }, { signal });
    }
  }

  /** Makes a call under the lease, which may have lapsed while the worker was cut off. */
  async asHolder<T>(call: () => Promise<T>, signal: AbortSignal): Promise<T> {
    try {
      return await call();
    } catch (error) {
      if (!isRefusal(error, "lease_lost")) throw error;
      await this.renew(signal);
      return call();
    }
  }

  /** Lets other work of the agent have this claim's place under a limit of work in flight. */
  async giveUpPlace(signal: AbortSignal): Promise<void> {
    this.#idle = true;
    await this.hub.heartbeat({ id: this.#id, idle: true }, { signal }).catch(ignoreRefusal);
  }

  async regainPlace(signal: AbortSignal): Promise<void> {
    this.#idle = false;
    const request = { id: this.#id, idle: false, waitS: POLL_S };
    while ((await this.hub.heartbeat(request, { signal }).catch(ignoreRefusal))?.idle);
  }

  /** An attempt that was failed or declined, perhaps with the reply lost, must stay ended. */
  async #hasLapsed(signal: AbortSignal): Promise<boolean> {
    const { history } = await this.hub.get({ id: this.#id }, { signal });
    const { attempt } = this.claim.lease;
    return history.some((event) => event.move === "lapse" && event.attempt === attempt);
  }
}
