// How a handler says that it has no result, and what its waits throw.

import { WorkFailed } from "../client.js";
import { MAX_LEASE_S, MAX_TTL_S, onlyOptions, within } from "../limits.js";

export interface FailOptions extends ErrorOptions {
  /** Fail the envelope now, whatever attempts remain. */
  final?: boolean;
  /** Seconds before the next attempt. */
  retryAfterS?: number;
  /** A shutdown ended the work, so it is queued again at once and uses no attempt. */
  interrupted?: boolean;
}

/** Ends the attempt as any error does, and also controls whether and when it is retried. */
export class Fail extends Error {
  override readonly name = "Fail";
  readonly final: boolean;
  readonly retryAfterS: number | undefined;
  readonly interrupted: boolean;

  constructor(reason: string, options: FailOptions = {}) {
    onlyOptions("Fail", options, ["final", "retryAfterS", "interrupted", "cause"]);
    super(reason, options);
    this.final = !!options.final;
    this.interrupted = !!options.interrupted;
    this.retryAfterS = options.retryAfterS;
    // A bad value would make the hub refuse the whole failure.
    if (this.retryAfterS !== undefined) within("retryAfterS", this.retryAfterS, 0, MAX_LEASE_S);
  }
}

/** Puts the work off, without using an attempt. It then runs from the top. */
export class Defer extends Error {
  override readonly name = "Defer";

  constructor(readonly seconds: number) {
    super(`put off for ${within("seconds", seconds, 0, MAX_TTL_S)} s`);
  }
}

/** Declines the envelope. One that is addressed to anyone stays open to other agents. */
export class Decline extends Error {
  override readonly name = "Decline";
}

/** A child ended with no result. */
export class ChildFailed extends WorkFailed {
  override readonly name = "ChildFailed";

  constructor(...end: ConstructorParameters<typeof WorkFailed>) {
    super(...end);
    this.message = `its child ${this.message}`;
  }
}

/** Nobody answered a question within its `timeoutS`. */
export class Unanswered extends Error {
  override readonly name = "Unanswered";
}

/** The reason of `job.signal`: the work was cancelled, suspended, timed out or lost its lease. */
export class Stopped extends Error {
  // Libraries know an abort by this name, and so do not retry after it.
  override readonly name = "AbortError";
}
