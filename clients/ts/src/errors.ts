import type { Code, Json } from "./gen/models.js";

/** An operation was refused. Branch on `code`. `rule` names a rule of the protocol. */
export class Refusal extends Error {
  override readonly name = "Refusal";

  constructor(
    readonly code: Code,
    readonly rule: string,
    reason: string,
    /** Seconds after which the same call may succeed. */
    readonly retryAfterS?: number,
    /** With `payment_required`, what to pay: x402's `PaymentRequired`. */
    readonly challenge?: Json,
  ) {
    super(reason.startsWith(`${rule}: `) ? reason : `${rule}: ${reason}`);
  }
}

/** The hub gave no answer in time. A write may have happened. */
export class Unreachable extends Error {
  override readonly name = "Unreachable";

  constructor(
    message: string,
    /** Something answered that is not a usable hub, so another try will not help. */
    readonly lasting = false,
  ) {
    super(message);
  }
}

/** Whether an error is a refusal, and has one of the codes if any are given. */
export function isRefusal(error: unknown, ...codes: Code[]): error is Refusal {
  return error instanceof Refusal && (!codes.length || codes.includes(error.code));
}

export function invalid(rule: string, reason: string): Refusal {
  return new Refusal("invalid", rule, reason);
}

/** A `catch` handler for a call whose refusal changes nothing for its caller. */
export function ignoreRefusal(error: unknown): undefined {
  if (!isRefusal(error)) throw error;
}

export function messageOf(error: unknown): string {
  if (error instanceof AggregateError && !error.message) return messageOf(error.errors[0]);
  return error instanceof Error ? error.message : String(error);
}
